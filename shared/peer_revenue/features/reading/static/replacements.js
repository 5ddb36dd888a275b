// A day's replacements are fetched when they are unfolded, a page at a time.

import { all, asksForNewTab, on, one, toast } from "./dom.js";
import { fetchPage } from "./fragments.js";

async function bringIn(link) {
  if (!link || link.ariaBusy) return;
  link.ariaBusy = "true";
  const found = one("#replacements", await fetchPage(link.href));
  link.ariaBusy = null;
  if (!found) return toast("The replacements did not load. Try the link again.");
  const first = link === document.activeElement && one("a", found);
  link.replaceWith(...found.children);
  if (first) first.focus();
}

function fillOpenFolds() {
  for (const fold of all(".replacements[open]:not(:has(.replacement))")) bringIn(one(".more-replacements", fold));
}

// This event does not bubble. The first unfolding, which loads this module, may be over already.
document.addEventListener("toggle", ({ target }) => target.matches(".replacements[open]") && fillOpenFolds(), true);
fillOpenFolds();
on("click", ".replacements .more-replacements", (link, event) => {
  if (asksForNewTab(event)) return;
  event.preventDefault();
  bringIn(link);
});
