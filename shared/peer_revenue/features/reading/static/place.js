// Follows the reader through a list, and marks where they stopped in each day and which days are new to them.

import { all, focused, one, toast, topmost } from "./dom.js";
import { SEEN, arrivedSince, progressIn, record, seenDays, visitsTo } from "./seen.js";

const SETTLES_AFTER = 400;
const papers = one("[data-listing]");
// Someone else's watch list must not move the mark in the reader's own.
const list = one(":root:not(.own-list) [data-watch]")?.dataset.watch ?? papers.dataset.listing;
const { latest } = papers.dataset;
const sections = () => all("[data-day]:has(.paper)", papers);
// "Only mine" leaves papers out, so passing the rest is not reading their day.
const isFiltered = () => one("#only-mine:checked");
let showBox;

function markPlaces() {
  const lastVisit = visitsTo(list, latest).findLast(({ day }) => day < latest)?.day ?? latest;
  for (const section of sections()) {
    const { cursor, finished } = progressIn(list, section.dataset.day);
    one("h2", section).toggleAttribute("data-unread", section.dataset.day > lastVisit && !cursor && !finished);
    for (const paper of all(".paper", section)) paper.classList.toggle("stopped", paper.dataset.cursor === cursor);
  }
}

/** Its code is fetched only for a reader who has something to catch up on. */
async function offerToCatchUp() {
  if (!showBox && !seenDays().some(({ day, progress }) => progress.cursor || day < latest)) return;
  ({ showBox } = await import("./catching-up.js").catch(() => ({})));
  showBox?.(list);
}

/** Papers that came after the place was kept may be on an earlier page, so reading on from here would pass them by. */
const skipsArrivals = (section) => location.search.includes("cursor=") && section === sections()[0] && arrivedSince(list, section);

function reach(paper) {
  const section = paper.closest("[data-day]");
  if (isFiltered() || skipsArrivals(section)) return false;
  const { day, total } = section.dataset;
  const [rows, old] = [all(".paper", section), progressIn(list, day)];
  const left = rows.length - rows.indexOf(paper) + Number(section.dataset.left);
  const isAfresh = !old.cursor || arrivedSince(list, section);
  return record(list, day, { cursor: paper.dataset.cursor, left, out_of: isAfresh ? Number(total) : old.out_of });
}

let reading;
function notePlace() {
  // Looking at the top of the page is not yet reading.
  const paper = focused() ?? (one(".paper", papers)?.getBoundingClientRect().top < 0 && topmost());
  if (!paper || isFiltered()) return;
  const finished = sections().filter((section) => {
    if (papers.dataset.growing.includes(section.dataset.day) || skipsArrivals(section)) return false;
    const { bottom } = section.getBoundingClientRect();
    // A day that was jumped over, on the way to another, has not been read.
    return section.dataset.left === "0" && bottom <= innerHeight && (bottom > -2 * innerHeight || section === reading);
  });
  reading = paper.closest("[data-day]");
  const news = [reach(paper), ...finished.map((section) => record(list, section.dataset.day, { finished: true }))];
  if (news.includes(true)) offerToCatchUp();
}

let move;
let restedAt = scrollY;
function moved() {
  clearTimeout(move?.timer);
  move = { began: move?.began ?? Date.now(), ended: Date.now(), timer: setTimeout(settled, SETTLES_AFTER) };
}

function settled() {
  clearTimeout(move.timer);
  const isLeap = scrollY - restedAt > 4 * innerHeight && move.ended - move.began < 1000;
  const isAtFoot = one(".colophon").getBoundingClientRect().top < 2 * innerHeight;
  move = null;
  // Pressing End is not reading the page.
  if (isLeap && isAtFoot && !focused()) return;
  restedAt = scrollY;
  notePlace();
}

function refresh() {
  markPlaces();
  return offerToCatchUp();
}

if (latest && sections().length) {
  record(list, latest, { visited: true });
  // Turning the page of a day that has been begun is reading on.
  const [first] = sections();
  if (progressIn(list, first.dataset.day).cursor && "continued" in first.dataset) reach(one(".paper", first));
  if (skipsArrivals(first)) toast("This day has gained papers since. Some may be above: see “Not finished”.");

  addEventListener("scroll", moved);
  // Near the foot of a page, `j` moves on without scrolling.
  papers.addEventListener("focusin", ({ target }) => target.matches(".paper:focus-visible") && moved());
  // Reading may have begun before this script came.
  if (one(".paper:focus-visible")) moved();
  // Before seen.js sends what it has.
  addEventListener("visibilitychange", () => document.hidden && move && settled(), true);
  for (const change of [SEEN, "papers"]) document.addEventListener(change, refresh);
  addEventListener("pageshow", (event) => event.persisted && refresh());
  await refresh();
}
document.documentElement.classList.remove("returning");
