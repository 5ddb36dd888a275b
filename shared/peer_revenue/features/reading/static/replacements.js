// A day's replacements are fetched when they are unfolded, a page at a time.

import { all, on, one, toast } from "./dom.js";

async function bringIn(link) {
  if (!link || link.ariaBusy) return;
  link.ariaBusy = "true";
  try {
    const reply = await fetch(link.href, { signal: AbortSignal.timeout(30_000) });
    if (!reply.ok) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const found = all("#replacements > *", page);
    const hadFocus = link === document.activeElement;
    link.replaceWith(...found);
    if (hadFocus && found.length) one("a", found[0]).focus();
  } catch {
    toast("The replacements did not load. Try the link again.");
    link.ariaBusy = null;
  }
}

function fillOpenFolds() {
  for (const fold of all(".replacements[open]:not(:has(.replacement))")) bringIn(one(".more-replacements", fold));
}

// This event does not bubble. The first unfolding, which loads this module, may be over already.
document.addEventListener("toggle", ({ target }) => target.matches(".replacements[open]") && fillOpenFolds(), true);
fillOpenFolds();
on("click", ".replacements .more-replacements", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  bringIn(link);
});
