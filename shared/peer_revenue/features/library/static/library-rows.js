// The library's rows. The server typesets each paper, and the reader's own tags and note are added here.

import { all, announce, make, on, one } from "./dom.js";
import { postForFragment } from "./fragments.js";
import { tagAddress } from "./library-tags.js";
import { library, savedPapers } from "./saved.js";

export const ROWS_AT_ONCE = 50;
const fetched = new Map();

async function fetchRows(ids) {
  const missing = ids.filter((id) => !fetched.has(id));
  while (missing.length) {
    const { fragment } = await postForFragment("/library/rows", { ids: missing.splice(0, ROWS_AT_ONCE) });
    for (const row of all(".paper", fragment)) {
      const tick = make("label", { className: "check" }, make("input", { type: "checkbox", dataset: { read: "" } }), "Read");
      one(".own", row).append(tick, make("button", { className: "plain", dataset: { annotate: "" } }));
      fetched.set(row.dataset.id, row);
    }
  }
}

/** The tick and the button stay the same elements, so that they keep the focus. */
function showOwn(row, paper) {
  const { tags = [], note = "", read = false } = paper ?? {};
  const [own, button] = [one(".own", row), one("[data-annotate]", row)];
  row.classList.toggle("removed", !paper);
  one("[data-read]", row).checked = read;
  for (const control of all("input, button", own)) control.disabled = !paper;
  if (own.dataset.shown === (own.dataset.shown = JSON.stringify([tags, note]))) return;
  for (const old of all(".chip, .own-note", own)) old.remove();
  button.before(...tags.map((tag) => make("a", { className: "chip", href: tagAddress(tag) }, tag)));
  button.textContent = tags.length || note ? "Edit tags and note" : "Add tags or a note";
  if (note) own.append(make("p", { className: "own-note" }, note));
}

function showEveryOwn(list) {
  const saved = new Map(savedPapers().map((paper) => [paper.id, paper]));
  for (const row of list.children) showOwn(row, saved.get(row.dataset.id));
}

/** Unless `afresh`, the rows that are there keep their places, and the others are put among them. */
export async function showRows(list, papers, { afresh, isCurrent }) {
  showEveryOwn(list);
  await fetchRows(papers.map(({ id }) => id));
  if (!isCurrent()) return;
  if (afresh) list.replaceChildren();
  let next = null;
  for (const row of papers.map(({ id }) => fetched.get(id)).reverse()) {
    if (row.parentNode !== list) list.insertBefore(row, next);
    next = row;
  }
  showEveryOwn(list);
  announce("papers");
}

on("change", "[data-read]", (tick) => library.change({ kind: "read", key: tick.closest(".paper").dataset.id, value: tick.checked || null }));
