// What every page does.

import "./copy.js";
import "./double-click.js";
import "./hours.js";
import "./own-lists.js";
import "./toggles.js";
import { farewell, handle } from "./account-storage.js";
import { all, on, onKeys, one } from "./dom.js";
import { remember } from "./storage.js";

for (const row of all("[data-handle]")) row.classList.toggle("you", row.dataset.handle === handle());

on("click", "[data-ticker]", async (word, event) => {
  const selecting = word.matches("mark") && word.closest("p, div").contains(getSelection().anchorNode) && !getSelection().isCollapsed;
  if (event.ctrlKey || event.metaKey || event.shiftKey || selecting) return;
  event.preventDefault();
  (await import("./ticket.js")).openTicket(word);
});
if (farewell.ticket) import("./ticket.js").then(({ openTicket }) => openTicket(one("h1"), farewell.ticket));

on("click", "[data-to-lab]", async (button) => (await import("./add-to-lab.js")).addToLab(button));

// The second half of a double click lands on whatever the first put there, and must not dismiss it.
on("click", "[data-close]", (button, event) => event.detail < 2 && button.closest("dialog").close());

on("focusin", ".jump input", () => import("./suggestions.js"));
onKeys({
  "/"() {
    const box = one(".search-box input") ?? one(".jump input");
    box.focus();
    box.select();
  },
});

on("click", "#theme", () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  remember("theme", dataset.theme === system ? null : dataset.theme);
});

// A formula too wide for its column scrolls, and a keyboard must be able to reach it.
const widths = new ResizeObserver((seen) => {
  for (const { target } of seen) if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
});
const watchWidths = () => all(".abstract:has(math), .title:has(math), math[display=block]").forEach((box) => widths.observe(box));
document.addEventListener("papers", watchWidths);
watchWidths();

function closeMenus(event) {
  if (event.type === "keydown" && event.key !== "Escape") return;
  for (const menu of all(".menu[open]")) if (event.key || !menu.contains(event.target)) menu.open = false;
}
document.addEventListener("click", closeMenus);
document.addEventListener("keydown", closeMenus);
