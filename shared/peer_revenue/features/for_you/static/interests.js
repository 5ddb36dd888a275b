// The reader's keywords and authors on a page of papers. Their code is fetched only for a reader who has some.

import { on, one } from "./dom.js";
import { list } from "./preferences.js";
import { recall, remember } from "./storage.js";

const box = one("#only-mine");
const hasInterests = () => !!(list("keywords").length || list("authors").length);
const ask = async () => (await import("./interests-form.js")).askForInterests();
let matches, days;

async function show() {
  if (!matches && !hasInterests()) return;
  [matches, days] = await Promise.all([import("./matches.js"), (days || box?.checked) && import("./matching-days.js")]);
  if (days) await days.filter(box.checked && hasInterests());
  matches.mark();
}

/** With nothing to match it is off, whatever was ticked. */
function keepChoice() {
  if (box) remember("only-mine", (box.checked &&= hasInterests()));
  show();
}

if (box) box.checked = !!recall("only-mine") && hasInterests();
// So that the papers which are about to go are never seen.
if (box?.checked) one(".papers").classList.add("filtering");
on("change", "#only-mine", () => (box.checked && !hasInterests() ? ask() : keepChoice()));
on("click", "#edit-interests", ask);
one("#interests")?.addEventListener("close", keepChoice);
for (const change of ["preferences", "papers"]) document.addEventListener(change, show);
show();
