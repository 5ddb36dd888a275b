// Reading by keyboard.

import { on, onKeys, one, toast } from "./dom.js";
import { READ_ON, focused, goTo, press, shown, topmost } from "./rows.js";

function nextPage(event) {
  const next = one(".pager [rel=next]");
  // A key that is held down stops at the end of its page.
  if (event.repeat) return;
  if (!next) return toast("That is the last paper.");
  if (next.href) next.hash = READ_ON;
  next.click();
}

function step(by, event) {
  const papers = shown();
  const next = focused() ? papers[papers.indexOf(focused()) + by] : topmost();
  if (next && !(by > 0 && document.activeElement.closest(".pager"))) goTo(next);
  else if (by > 0) nextPage(event);
}

function trade() {
  // The ticket stands beside its word, which the titles-only view hides.
  if (one("mark[data-ticker]", focused() ?? topmost())?.checkVisibility() === false) press(".more summary");
  press("mark[data-ticker]");
}

const ACTIONS = {
  j: (event) => step(1, event),
  k: (event) => step(-1, event),
  o: () => press(".more summary"),
  s: () => press(".toggle"),
  p: () => press(".links a[href*='/pdf/']"),
  t: trade,
  c: () => (one("[data-continue]") ?? { click: () => toast("No day is left unfinished.") }).click(),
  v: () => one("#titles-only").click(),
  "?": () => one("#keys").showModal(),
};

onKeys(ACTIONS);
on("click", "#show-keys", ACTIONS["?"]);
