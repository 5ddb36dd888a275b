// Where the reader last stopped in this list, and which days are new to them since.

import { all, make, one, toast } from "./dom.js";
import { goTo, topmost } from "./keys.js";
import { recall, remember } from "./storage.js";

const listing = one("[data-listing]")?.dataset.listing;
const days = all("[data-day]");
const save = (place) => remember("places", { ...recall("places"), [listing]: { ...recall("places")?.[listing], ...place } });

function offerToResume(cursor, paper) {
  const address = new URL(location);
  address.searchParams.set("cursor", cursor);
  const link = make("a", { href: address }, "Go to where you stopped");
  link.addEventListener("click", (event) => {
    if (!paper) return;
    event.preventDefault();
    goTo(paper);
  });
  toast(link);
}

if (listing && days.length) {
  const { newest = "", cursor } = recall("places")?.[listing] ?? {};
  for (const day of days) one("h2", day).toggleAttribute("data-unread", !!newest && day.dataset.day > newest);
  const stopped = all(".paper").find((paper) => paper.dataset.cursor === cursor);
  stopped?.classList.add("stopped");

  // With a new listing to read, yesterday's place is only marked.
  const arriving = performance.getEntriesByType("navigation")[0]?.type === "navigate" && !/cursor=|day=/.test(location.search);
  if (cursor && arriving && days[0].dataset.day === newest && stopped !== one(".paper")) offerToResume(cursor, stopped);
  if (days[0].dataset.day > newest) save({ newest: days[0].dataset.day });

  let settling;
  addEventListener("scroll", () => {
    clearTimeout(settling);
    // Going back up to the menus is not reading.
    settling = setTimeout(() => one(".paper:not([hidden])")?.getBoundingClientRect().top < 0 && save({ cursor: topmost()?.dataset.cursor }), 400);
  });
}
