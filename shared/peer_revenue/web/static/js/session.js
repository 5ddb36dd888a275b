// Signing up and in.

import { api } from "./api.js";
import { expectCode, isCodeUnseen, showCode, stopExpectingCode } from "./recovery-code.js";
import { signedIn } from "./storage.js";

const invitation = () => ({ invite: new URLSearchParams(location.hash.slice(1)).get("invite") ?? "" });
const post = (way, credentials) => api("POST", `/${way}`, { ...(way === "accounts" && invitation()), ...credentials, cookie: true });

/** Runs a request that makes a recovery code for that handle. */
async function makingCode(handle, request) {
  const wasUnseen = isCodeUnseen(handle);
  expectCode(handle);
  return request().catch((error) => {
    if (error.code && !wasUnseen) stopExpectingCode();
    throw error;
  });
}

export async function replaceRecoveryCode(password) {
  showCode((await makingCode(undefined, () => api("POST", "/me/recovery-code", { password }))).recovery_code);
}

/** `way` is accounts, sessions or recoveries. */
export async function admit(way, credentials) {
  if (way === "sessions") return signedIn(await post(way, credentials));
  const { handle, password } = credentials;
  const session = await makingCode(handle, () => post(way, credentials)).catch((error) => {
    if (!isCodeUnseen(handle)) throw error;
    // This try or an earlier one went unanswered. If it worked, the password now signs in.
    return post("sessions", { handle, password }).catch(() => Promise.reject(error));
  });
  signedIn(session);
  if (session.recovery_code) showCode(session.recovery_code);
  // Should this fail too, the portfolio goes on offering a code.
  else await replaceRecoveryCode(password).catch(() => {});
}
