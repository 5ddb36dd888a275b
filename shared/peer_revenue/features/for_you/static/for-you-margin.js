// Around For you's rows: what they go by, the days missed, and the private feed.

import { absenceFrom, offer } from "./absence.js";
import { api } from "./api.js";
import { counted, make, one, partsOf, toast } from "./dom.js";
import { interests, setDismissed } from "./my-interests.js";
import { edit, list } from "./preferences.js";
import { savedIds, tagCounts, tagFragment } from "./saved.js";
import { record } from "./seen.js";

const parts = partsOf(one("#goes-by"));
const NAMED = { keywords: "Topics", searches: "Searches", authors: "Authors", watch: "Watching" };
const MOST_TITLES = 200;

function chip(name, value) {
  const undo = make("button", { className: "plain", onclick: () => edit([name, value, true]) }, "Undo");
  const onclick = () => (edit([name, value, false]), toast(`Removed ${value}. `, undo));
  return make("span", { className: "chip" }, value, make("button", { className: "plain", ariaLabel: `Remove ${value}`, onclick }, "×"));
}

const group = (label, items) => items.length && make("div", { className: "group" }, make("h3", {}, label), make("p", { className: "chips" }, ...items));

export function showInterests(tag) {
  const [wanted, saved, tags] = [interests(tag), savedIds().length, [...tagCounts().keys()]];
  const choice = (one, label) => make("a", { className: "chip", href: tagFragment(one) || "#", ariaCurrent: one === tag ? "true" : null }, label);
  const groups = [
    !tag && saved && make("p", { className: "group" }, make("a", { href: "/library" }, counted(saved, "saved paper"))),
    ...Object.entries(NAMED).map(([name, label]) => group(label, (wanted[name] ?? []).map((value) => chip(name, value)))),
    (tag || tags.length) && group("Rank by one tag", [choice(null, "Everything"), ...[...new Set([...tags, tag])].filter(Boolean).map((one) => choice(one, one))]),
  ].filter(Boolean);
  parts.interests.replaceChildren(...(groups.length ? groups : [make("p", { className: "note" }, "Nothing yet.")]));
  showTitles(parts.dismissed, `Less like ${counted(wanted.dismissed.length, "paper")}`, wanted.dismissed);
}

/** Fills a fold with these papers' titles, once it is opened. */
export function showTitles(fold, summary, ids) {
  fold.hidden = !ids.length;
  one("summary", fold).textContent = summary;
  const shown = ids.slice(0, MOST_TITLES);
  async function fill() {
    if (!fold.open || fold.hidden) return;
    // Without their titles, the ids still lead to the papers.
    const { titles } = await api("POST", "/recommendations/titles", { ids: shown }).catch(() => ({ titles: {} }));
    const undo = (id) => list("dismissed").includes(id) && make("button", { className: "plain", onclick: () => setDismissed(id, false) }, "Undo");
    const row = (id) => make("li", {}, make("a", { href: `/abs/${id}` }, titles[id] ?? id), " ", undo(id));
    if (fold.ontoggle === fill) one("ul", fold).replaceChildren(...shown.map(row));
  }
  (fold.ontoggle = fill)();
}

export function offerMissedDays(shown, tag) {
  const [{ from, to, days, within }, away] = [shown, one("#away")];
  const [latest] = days.split(",");
  if (!latest || to !== latest) return;
  if (!within) record("for-you", latest, { visited: true });
  const span = absenceFrom("for-you", latest);
  away.hidden = !span || from !== to;
  if (span && !within && from <= span.from) record("for-you", latest, { caught_up: true });
  if (away.hidden) return;
  const { count, best, dismiss } = offer(span, { list: "for-you", latest, redraw: () => offerMissedDays(shown, tag) });
  best.hash = tagFragment(tag);
  away.replaceChildren(count, best, dismiss);
}

const feed = one("#feed details");
feed.addEventListener("toggle", async () => feed.open && (await import("./private-feed.js")).show());
