// The portfolio's forms: signing up, in and out, API keys, the password, the recovery code, and leaving.

import { api } from "./api.js";
import { make, on, onSubmit, one, toast } from "./dom.js";
import { moment } from "./format.js";
import { isCodeOnShow, isCodeUnseen } from "./recovery-code.js";
import { admit, replaceRecoveryCode } from "./session.js";
import { farewell, handle, hasEnded, signedOut } from "./storage.js";
import { synchronise } from "./synced.js";

const WAYS = { accounts: "Sign up", sessions: "Sign in", recoveries: "Set the new password" };
const admission = one("#admission");
const complain = (error) => toast(error.message);

function showWay() {
  const { way, password, recovery_code: code } = admission.elements;
  const recovering = way.value === "recoveries";
  code.disabled = code.parentElement.hidden = one("#recovering").hidden = !recovering;
  password.previousElementSibling.textContent = recovering ? "New password" : "Password";
  password.autocomplete = way.value === "sessions" ? "current-password" : "new-password";
  one(".primary", admission).textContent = WAYS[way.value];
}

async function showKeys() {
  if (!handle()) return;
  const { keys } = await api("GET", "/me/keys");
  const row = ({ id, name, created, scopes }) =>
    make("li", {}, make("span", {}, name), make("span", { className: "note" }, `${scopes.join(", ")} · ${moment(created)}`),
      make("button", { className: "plain", dataset: { revoke: id, once: "" }, ariaLabel: `Revoke ${name}` }, "Revoke"));
  one("#api-keys").replaceChildren(...keys.map(row));
}

function suggestWay() {
  if (hasEnded() || location.hash === "#sign-in") admission.elements.way.value = "sessions";
  showWay();
}

function showAccount() {
  one("#ended").hidden = !hasEnded();
  suggestWay();
  offerCode();
  showKeys().catch(complain);
}

function offerCode() {
  one("#unseen-code").hidden = !isCodeUnseen() || isCodeOnShow();
}

/** Someone who came to propose a word, or to ask for the mail, was in the middle of something. */
function offerWayBack() {
  const from = document.referrer && new URL(document.referrer);
  if (from.origin !== location.origin || from.pathname === location.pathname) return;
  one("#way-back a").href = from;
  one("#way-back").hidden = false;
}

admission.addEventListener("change", showWay);
onSubmit(admission, async ({ way, ...credentials }) => {
  await admit(way, credentials);
  offerWayBack();
  // Signing in replaces the whole page, with the form that had the focus.
  one("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
  toast(way === "recoveries" ? "Your password is set, and your API keys and any private feed have ended. The new recovery code replaces the old one." : "");
});

on("click", "#sign-out", async () => {
  await synchronise();
  await api("DELETE", "/sessions").then(() => signedOut({ message: "Signed out." }), complain);
});

onSubmit(one("#new-key"), async ({ name, ...ticked }) => {
  const scopes = Object.keys(ticked);
  if (scopes.length === 0) throw new Error("Tick what the key may do.");
  one("#new-token code").textContent = (await api("POST", "/me/keys", { name, scopes })).token;
  one("#new-token button").textContent = "Copy";
  one("#new-token").hidden = false;
  one("#new-key").reset();
  await showKeys();
});

on("click", "[data-revoke]", (button) => {
  one("#new-token").hidden = button.disabled = true;
  api("DELETE", `/me/keys/${button.dataset.revoke}`).catch(complain).then(showKeys).catch(complain).finally(() => (button.disabled = false));
});

onSubmit(one("#change-password"), async (passwords) => {
  await api("POST", "/me/password", passwords);
  one("#change-password").reset();
  toast("Password changed. Your other sign-ins have ended, and so has any private feed.");
});

onSubmit(one("#replace-code"), async ({ password }) => {
  await replaceRecoveryCode(password);
  one("#replace-code").reset();
  one("#replace-code").parentElement.open = false;
});

on("click", "#offer-code", () => {
  one("#replace-code").parentElement.open = true;
  one("#replace-code input").focus();
});

onSubmit(one("#delete-account"), async (confirmation) => {
  await api("POST", "/me/deletion", confirmation);
  signedOut({ deleted: true, message: "Your account has been deleted." });
});

document.addEventListener("recovery-code", offerCode);
document.addEventListener("session", () => (admission.reset(), showAccount()));
addEventListener("hashchange", suggestWay);
if (farewell.message) one("h1").focus({ preventScroll: true });
showAccount();
