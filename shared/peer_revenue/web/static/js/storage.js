// What this browser remembers. Where it is full or may remember nothing, values last as long as the page.

import { announce } from "./dom.js";

const unsaved = new Map();

function attempt(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

export const recall = (name) => (unsaved.has(name) ? unsaved.get(name) : attempt(() => JSON.parse(localStorage.getItem(name)), null));
const storedNames = () => [...new Set([...attempt(() => Object.keys(localStorage), []), ...unsaved.keys()])];

/** Returns whether the value will outlast the page. */
export function remember(name, value) {
  const saved = attempt(() => (localStorage.setItem(name, JSON.stringify(value)), true), false);
  if (saved) unsaved.delete(name);
  else unsaved.set(name, value);
  return saved;
}

export function forget(name) {
  unsaved.delete(name);
  attempt(() => localStorage.removeItem(name));
}

// Who is signed in, and what in this browser is theirs. The sign-in itself is a cookie that scripts cannot read.
//
// - A value whose name starts with "own:" is erased when its account leaves the browser.
// - The outbox holds what the server may not have yet. Each entry has an owner, and only the owner sees it. Entries made
//   while signed out have none, and go to whoever signs in next.
//
// A sign-in, in any tab, is announced as "session". A page never outlasts its account: see early.js.

const OUTBOX = "outbox:";
// early.js reads the preferences under their bare name.
const isOwn = (name) => name.startsWith("own:") || name === "preferences";
// A sign-in from before accounts gave their id is known by its handle.
const storedAccount = () => recall("handle") && (recall("account") ?? recall("handle"));

let shown = { account: storedAccount(), handle: recall("handle") };
/** The account that this tab shows, or null. */
export const account = () => shown.account;
export const handle = () => shown.handle;
/** Whether the last sign-in here ended without being asked to. */
export const hasEnded = () => !account() && !!recall("sign-in-ended");

/** If the last page in this tab went with its account: who `left`, a `message`, and what listeners to "leaving" added. */
export const farewell = attempt(() => JSON.parse(sessionStorage.getItem("farewell")), null) ?? {};
attempt(() => sessionStorage.removeItem("farewell"));

/** An entry is stored under a name of its own, so that two tabs never write over each other's. */
export const outboxName = (id, owner = account()) => OUTBOX + JSON.stringify([owner, ...id]);

/** The owner's entries as {name, id, ...what was stored}, of one kind (the first part of `id`) or of all. */
export function outbox(kind, owner = account()) {
  const start = outboxName(kind ? [kind] : [], owner).slice(0, -1);
  const read = (name) => recall(name) && { ...recall(name), name, id: JSON.parse(name.slice(OUTBOX.length)).slice(1) };
  return storedNames().filter((name) => name.startsWith(start)).map(read).filter(Boolean);
}

let hasLeft = false;
// An address that was opened from elsewhere after the sign-in had ended, such as an invitation, was never the account's.
let isJustOpened = !document.referrer.startsWith(location.origin) && performance.getEntriesByType("navigation")[0]?.type === "navigate";
document.addEventListener("synchronised", () => (isJustOpened = false));

function leave(news) {
  hasLeft = true;
  announce("leaving", news);
  attempt(() => sessionStorage.setItem("farewell", JSON.stringify({ ...news, left: account() })));
  announce("account-left", { keepsAddress: news.ended && isJustOpened });
}

/** Catches up with a sign-in or sign-out in another tab. Returns whether there was one. */
export function followStorage() {
  if (hasLeft || storedAccount() === account()) return hasLeft;
  // The page stays the old account's to its end, so whatever it still changes waits for that account.
  if (account()) return leave({}), true;
  shown = { account: storedAccount(), handle: recall("handle") };
  document.documentElement.classList.add("signed-in");
  announce("session");
  return true;
}

export function signedIn({ account: id, handle: name }) {
  if (storedAccount() && storedAccount() !== id) storedNames().filter(isOwn).forEach(forget);
  for (const { name: old, id: entry, ...content } of [name, null].flatMap((owner) => outbox(null, owner))) {
    remember(outboxName(entry, id), content);
    forget(old);
  }
  forget("sign-in-ended");
  remember("account", id);
  remember("handle", name);
  followStorage();
}

/** `ended`: not by the user's choice here. `deleted`: the account is gone, and so nothing waits for it. */
export function signedOut({ ended = false, deleted = false, message } = {}) {
  if (followStorage() || !account()) return;
  if (deleted) for (const { name } of outbox()) forget(name);
  ["handle", "account", ...storedNames().filter(isOwn)].forEach(forget);
  remember("sign-in-ended", ended);
  leave({ ended, message });
}

addEventListener("storage", ({ key }) => [null, "handle"].includes(key) && followStorage());
// A page that comes back from the browser's history has missed those events.
addEventListener("pageshow", followStorage);
