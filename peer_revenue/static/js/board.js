// Filters the board as one types.

import { all, one } from "./dom.js";

const box = one("#find");

function filter() {
  const wanted = box.value.trim().toLowerCase();
  for (const row of all(".board tbody tr")) row.hidden = !one(".word", row).textContent.toLowerCase().includes(wanted);
  one("#none-found").hidden = !wanted || !!one(".board tbody tr:not([hidden])");
}

box.addEventListener("input", filter);
