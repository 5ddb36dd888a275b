// The JSON API, called as the account that this tab shows.

import { account, signedOut } from "./storage.js";

export { handle } from "./storage.js";

const SIGN_IN_OVER = ["not_signed_in", "invalid_token", "wrong_account"];

export const idempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Resolves to the reply's JSON, or to what `read` makes of the reply. A failure has a sentence to show. If the request
 * was refused, and so changed nothing, it also has the `status`, `code`, `field` and `figures`.
 */
export async function api(method, path, body, headers, read = (reply) => reply.json()) {
  const asker = account();
  let reply, content;
  try {
    headers = { ...headers, ...(asker && { "Expected-Account": asker }) };
    reply = await fetch(`/api/v1${path}`, { method, headers, signal: AbortSignal.timeout(30_000), body: body && JSON.stringify(body) });
    content = reply.status === 204 ? null : await (reply.ok ? read(reply) : reply.json());
  } catch {
    throw new Error("The site did not answer. Check your connection, and try again.");
  }
  if (reply.ok) return content;
  const { code, field, figures, detail = "The site is busy. Try again." } = content;
  const ended = SIGN_IN_OVER.includes(code);
  if (ended && asker) signedOut({ ended, deleted: figures.state === "deleted" });
  const message = ended ? "Your sign-in has ended. Sign in again." : detail;
  throw Object.assign(new Error(message), reply.status < 500 && { status: reply.status, code, field, figures });
}
