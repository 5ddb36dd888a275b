// Around For you's rows: what they go by, the days missed, and the private feed.

import { counted, make, one, partsOf, toast } from "./dom.js";
import { interests, savedIds, tags } from "./my-interests.js";
import { edit } from "./preferences.js";
import { record, seenDays } from "./seen.js";

const parts = partsOf(one("#goes-by"));
const NAMED = { keywords: "Topics", searches: "Searches", authors: "Authors", watch: "Watching" };
export const tagFragment = (tag) => (tag ? `#${new URLSearchParams({ tag })}` : "");

function chip(name, value) {
  const undo = make("button", { className: "plain", onclick: () => edit([name, value, true]) }, "Undo");
  const onclick = () => (edit([name, value, false]), toast(`Removed ${value}. `, undo));
  return make("span", { className: "chip" }, value, make("button", { className: "plain", ariaLabel: `Remove ${value}`, onclick }, "×"));
}

const group = (label, items) => items.length && make("div", { className: "group" }, make("h3", {}, label), make("p", { className: "chips" }, ...items));

export function showInterests(tag) {
  const [wanted, saved] = [interests(tag), savedIds().length];
  const choice = (one, label) => make("a", { className: "chip", href: tagFragment(one) || "#", ariaCurrent: one === tag ? "true" : null }, label);
  const groups = [
    !tag && saved && make("p", { className: "group" }, make("a", { href: "/library" }, counted(saved, "saved paper"))),
    ...Object.entries(NAMED).map(([name, label]) => group(label, (wanted[name] ?? []).map((value) => chip(name, value)))),
    (tag || tags().length) && group("Rank by one tag", [choice(null, "Everything"), ...[...new Set([...tags(), tag])].filter(Boolean).map((one) => choice(one, one))]),
  ].filter(Boolean);
  parts.interests.replaceChildren(...(groups.length ? groups : [make("p", { className: "note" }, "Nothing yet.")]));
  showTitles(parts.dismissed, `Less like ${counted(wanted.dismissed.length, "paper")}`, wanted.dismissed);
}

/** Fills a fold with these papers' titles, once it is opened. */
export function showTitles(fold, summary, ids) {
  fold.hidden = !ids.length;
  one("summary", fold).textContent = summary;
  fold.ontoggle = async () => fold.open && !fold.hidden && (await import("./folded-titles.js")).fill(fold, ids);
  fold.ontoggle();
}

export function offerMissedDays({ from, to, days, within }, tag) {
  const recent = days.split(",");
  if (to !== recent[0]) return;
  const visits = seenDays().filter(({ list, day, progress }) => list === "for-you" && progress.visited && day < to);
  const last = visits.map(({ day }) => day).sort().at(-1);
  const missed = recent.filter((day) => day > last);
  const isCaughtUp = seenDays().some(({ list, day, progress }) => list === "for-you" && day === to && progress.caught_up);
  if (!within) record("for-you", to, { visited: true, caught_up: from < to && from <= missed.at(-1) });
  one("#away").hidden = from !== to || missed.length < 2 || isCaughtUp;
  const href = `/for-you?from=${missed.at(-1)}&to=${to}&limit=30${tagFragment(tag)}`;
  one("#away").replaceChildren(`${missed.length} listings since you were here. `, make("a", { href }, "See the best 30"));
}

const feed = one("#feed details");
feed.addEventListener("toggle", async () => feed.open && (await import("./private-feed.js")).show());
document.addEventListener("session", () => (feed.open = false));
