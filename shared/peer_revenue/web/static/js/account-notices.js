// Tells the reader of a sign-in that has ended, and of changes that their account does not have, and asks what to do.

import { account, farewell, hasEnded } from "./account-storage.js";
import { one, toast } from "./dom.js";
import { notify, withdraw } from "./notices.js";
import { forget } from "./storage.js";
import { enqueue, synchronise, unsent } from "./synced.js";

const NAMED = 5;
const count = ({ length }) => (length === 1 ? "1 change has" : `${length} changes have`);
const showIf = (condition, name, ...content) => (condition ? notify(name, ...content) : withdraw(name));
// Nobody needs a warning that their place in a day has not been sent.
const worthTelling = (owner) => (owner ? unsent(owner).filter(({ path }) => path !== "/me/seen") : []);
const discard = (changes) => changes.forEach(({ name }) => forget(name));
let postponed = false;

function showHeld(held) {
  const names = held.slice(0, NAMED).map(({ key }) => key).join(", ") + (held.length > NAMED ? ` and ${held.length - NAMED} more` : "");
  const reasons = [...new Set(held.map((change) => change.held))].join(" ");
  showIf(held.length && !postponed, "held", `Not added to your account: ${names}. ${reasons}`, {
    "Add now"() {
      for (const change of unsent().filter(({ held }) => held)) enqueue({ ...change, held: undefined });
      synchronise();
    },
    Discard: () => discard(unsent().filter(({ held }) => held)),
    Later: () => (postponed = true),
  });
}

function showSignedOut() {
  // The portfolio says so beside its own form.
  showIf(hasEnded() && !one("#admission"), "ended", "Your sign-in has ended. Your lists come back when you sign in again.", {
    "Sign in": () => location.assign("/portfolio#sign-in"),
    "Not now": () => forget("sign-in-ended"),
  });
  const changes = worthTelling(!account() && farewell.left);
  const text = `${count(changes)} not reached your account. This browser keeps what is missing out of sight, and sends it when you next sign in here.`;
  showIf(changes.length, "left-behind", text, { OK() {}, Discard: () => discard(changes) });
}

document.addEventListener("synchronised", ({ detail: { failed } }) => {
  const changes = worthTelling(account());
  const waiting = changes.filter(({ held }) => !held);
  showIf(failed && waiting.length, "waiting", `${count(waiting)} not reached your account yet. This browser will keep trying.`);
  showHeld(changes.filter(({ held }) => held));
});
document.addEventListener("session", showSignedOut);
showSignedOut();
if (farewell.message) toast(farewell.message);
