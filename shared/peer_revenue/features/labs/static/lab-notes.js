// In For you, says which papers are on the list of one of the reader's labs.

import { api, handle } from "./api.js";
import { all, make, one } from "./dom.js";

let listed = new Set();

function annotate() {
  for (const note of all(".from-lab")) note.remove();
  for (const row of all(".paper[data-id]")) {
    if (listed.has(row.dataset.id)) one(".because", row)?.append(make("span", { className: "from-lab" }, " · added by your lab"));
  }
}

async function load() {
  // The ranking is of use without these notes, so a failure says nothing.
  const answer = handle() && (await api("GET", "/labs").catch(() => null));
  if (answer) listed = new Set(answer.labs.flatMap(({ papers }) => papers));
  annotate();
}

document.addEventListener("papers", annotate);
document.addEventListener("session", load);
load();
