// Above a list: the listings that the reader missed, and the days that they have not finished.

import { counted, make, one } from "./dom.js";
import { list as own } from "./preferences.js";
import { READ_ON, goTo, shown } from "./rows.js";
import { arrivedSince, progressIn, record, seenDays } from "./seen.js";

const BEST = 30;
const MOST_UNFINISHED = 20;
const DAY = 86_400_000;
const box = one("#catching-up");
const { latest, names, startsAt } = one("[data-listing]").dataset;
const dayName = (day) => new Date(day).toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long", timeZone: "UTC" });
const address = (path, fields) => `${path}?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
const menu = (label, links) => make("details", { className: "menu" }, make("summary", {}, label), make("ul", {}, ...links.map((link) => make("li", {}, link))));
const closer = (label, onclick) => make("button", { className: "plain dismiss", ariaLabel: label, title: label, onclick }, "×");

/** Where a list is, and what it is called. */
function describe(list) {
  if (list === "all") return ["/papers", "", "All papers"];
  if (list === "watched") return ["/", own("watch").join(), "Your front page"];
  if (list.includes(",")) return ["/", list, list];
  return list === list.toUpperCase() ? [`/words/${list}`, "", `$${list}`] : [`/papers/${list}`, "", list];
}

function dayLink(list, day, note, here) {
  const [path, watch, name] = describe(list);
  const { cursor: place, left, finished } = progressIn(list, day);
  const section = here && one(`[data-day="${day}"]`);
  // They may fall anywhere in the day, so it starts again.
  const arrived = section && arrivedSince(list, section);
  const cursor = !arrived && place;
  const state = finished ? "read" : arrived ? `${counted(arrived, "more paper")} since` : cursor ? left && `${left.toLocaleString("en")} left` : note;
  const link = make("a", { href: address(path, { watch, day, cursor }) + (cursor ? READ_ON : "") });
  link.append(`${here ? "" : `${name}: `}${dayName(day)}${state ? `, ${state}` : ""}`);
  link.addEventListener("click", (event) => {
    const paper = shown().find((row) => here && row.dataset.cursor === cursor);
    // Scrolling past a newer day to get there would count as reading it.
    if (!paper?.matches("section:first-of-type *") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(paper);
  });
  return link;
}

function weekdaysBetween(from, to) {
  const days = Array.from({ length: (new Date(to) - new Date(from)) / DAY + 1 }, (_, n) => new Date(Date.parse(from) + n * DAY));
  return days.filter((day) => day.getUTCDay() % 6).length;
}

/** The newest absence of two listings or more. It is offered until it is dismissed, or two more listings have been visited. */
function lastAbsence(visits) {
  const days = [...new Set(visits.map(({ day }) => day))].slice(-3);
  const spans = days.slice(1).map((to, n) => ({ from: new Date(Date.parse(days[n]) + DAY).toISOString().slice(0, 10), to }));
  const span = spans.findLast(({ from, to }) => weekdaysBetween(from, to) > 1);
  if (!span || visits.some(({ day, progress }) => day === span.to && progress.caught_up)) return null;
  // A quiet list may have had nothing in all that time.
  return startsAt && startsAt < span.from ? null : span;
}

const asked = new Map();
function missedLine(list, span, redraw) {
  const when = span.to === latest ? "since you were here" : "while you were away";
  // An estimate holds the room until the count comes, which holidays make smaller.
  const count = make("strong", { ariaBusy: "true" }, `${counted(weekdaysBetween(span.from, span.to), "listing")} ${when}`);
  const days = menu("Day by day", []);
  const question = address("/missed", { ...span, watch: names });
  if (!asked.has(question)) asked.set(question, fetch(question).then((reply) => (reply.ok ? reply.json() : null)).catch(() => null));
  asked.get(question).then((missed) => {
    count.textContent = `${missed ? counted(missed.listings, "listing") : "New listings"} ${when}`;
    count.ariaBusy = null;
    const papers = Object.entries(missed?.days ?? { [span.to]: 0 });
    days.replaceWith(menu("Day by day", papers.map(([day, number]) => dayLink(list, day, number && counted(number, "paper"), true))));
  });
  const best = make("a", { href: address("/for-you", { ...span, limit: BEST, watch: names }) }, `The best ${BEST}`);
  return make("div", {}, count, best, days, closer("Dismiss", () => redraw(record(list, span.to, { visited: true, caught_up: true }))));
}

/** This list's days first, newest first. The front page has those of every list. */
function unfinishedLine(list, redraw) {
  const isFrontPage = ["all", "watched"].includes(list);
  const days = seenDays()
    .filter((seen) => seen.progress.cursor && (seen.list === list || isFrontPage))
    .toSorted((a, b) => (b.list === list) - (a.list === list) || b.day.localeCompare(a.day));
  if (!days.length) return null;
  const [first, ...others] = days.slice(0, MOST_UNFINISHED).map((seen) => dayLink(seen.list, seen.day, "", seen.list === list));
  first.dataset.continue = "";
  first.ariaKeyShortcuts = "c";
  const finishAll = () => redraw(days.forEach((seen) => record(seen.list, seen.day, { finished: true })));
  const key = make("kbd", { className: "keyboard", ariaHidden: "true" }, "c");
  return make("div", {}, make("span", {}, "Not finished: ", first, " ", key), others.length && menu(`${others.length} more`, others), closer("Mark as read", finishAll));
}

/** `visits()` gives the reader's visits as they are by then. */
export function showBox(list, visits) {
  const redraw = () => showBox(list, visits);
  const span = lastAbsence(visits());
  const anchor = one(".papers .paper") ?? box;
  const before = anchor.getBoundingClientRect().top;
  box.replaceChildren(...[span && missedLine(list, span, redraw), unfinishedLine(list, redraw)].filter(Boolean));
  // Not every browser keeps the page still when something above the screen grows.
  const moved = anchor.getBoundingClientRect().top - before;
  if (moved && scrollY) scrollBy(0, moved);
}
