// The front page carries what is watched in its address. This keeps it in step with the reader's own.

import "./account-notices.js";
import { make, on, one, toast } from "./dom.js";
import { LIMITS, edit, list, synchronise } from "./preferences.js";

const isOwn = document.documentElement.classList.contains("own-list");
const query = new URLSearchParams(location.search);
const isFirstPage = !["cursor", "day"].some((parameter) => query.has(parameter));
const shown = list("watch").join();
let touched = false;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (touched = true), { once: true });

/** The account's list may differ from this browser's. Someone who has begun to read is asked first. */
function follow() {
  if (!isOwn || !isFirstPage || list("watch").join() === shown) return;
  if (touched || scrollY) toast(make("a", { href: location.pathname }, "Your list has changed. Show it"));
  else location.replace(location.pathname);
}

/** So that a reload shows the list as it is by then. */
function showWatched() {
  if (isFirstPage) history.replaceState(null, "", list("watch").length ? `?watch=${list("watch").map(encodeURIComponent)}` : "/");
}

synchronise().then(follow);
if (isOwn && one("[data-watch]")) document.addEventListener("preferences", showWatched);

on("click", "[data-unwatch]", (link) => isOwn && edit(["watch", link.dataset.unwatch, false]));
// "Watch these", on someone else's watch list.
on("click", "#adopt", () => {
  const offered = one("[data-watch]").dataset.watch.split(",");
  if (new Set([...list("watch"), ...offered]).size > LIMITS.watch) {
    return toast(`The limit is ${LIMITS.watch}. Take something off `, make("a", { href: "/" }, "your front page"), " first.");
  }
  edit(...offered.map((watched) => ["watch", watched, true]));
  location.assign("/");
});
