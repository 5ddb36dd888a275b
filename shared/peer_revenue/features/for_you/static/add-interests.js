// Telling For you what one works on: topics, one's own papers, or pasted references.

import { api } from "./api.js";
import { save, say } from "./bring-in.js";
import { all, counted, make, onSubmit, one, partsOf } from "./dom.js";
import { addPhrases } from "./interests-form.js";
import { CHANGES, interests, isEmpty } from "./my-interests.js";

const panel = one("#add");
const parts = partsOf(panel);
const papers = (number) => counted(number, "paper");

export function open(wasAskedFor) {
  panel.hidden = false;
  parts.done.hidden = isEmpty(interests());
  if (!wasAskedFor) return;
  panel.scrollIntoView();
  all("form :is(input, textarea)", panel).find((field) => field.checkVisibility()).focus({ preventScroll: true });
}

panel.addEventListener("change", ({ target }) => {
  if (target.name === "way") for (const way of ["topics", "name", "paste"]) parts[way].hidden = way !== target.value;
});
for (const change of CHANGES) document.addEventListener(change, () => (parts.done.hidden = isEmpty(interests())));
parts.done.addEventListener("click", () => ((panel.hidden = true), say(), one("#ranked .paper")?.focus({ preventScroll: true })));

onSubmit(parts.topics, ({ topics }) => {
  const added = addPhrases("keywords", topics);
  if (!added.length) throw new Error("Type a topic in words.");
  parts.topics.reset();
  say(`Added ${added.join(", ")}. Now save the papers that you like, and it gets sharper.`);
});

parts.example?.addEventListener("click", async () => {
  const found = await Promise.all([["ti:diffusion", 2], ["ti:robot", 1]].map(([q, limit]) => api("GET", `/search?q=${q}&limit=${limit}`)));
  say(save(found.flatMap((answer) => answer.papers.map(({ id }) => ({ id })))));
});

let search;
async function findPapers() {
  const { papers: found, total, next } = await api("GET", `/search?${new URLSearchParams(search)}`);
  if (!total) throw new Error("No paper held here has that author. Try another spelling, or add topics.");
  for (const { id, title_plain, byline: names, appeared } of found) {
    const byline = make("span", { className: "note" }, `${names} · ${appeared}`);
    parts.papers.append(make("li", {}, make("label", {}, make("input", { type: "checkbox", value: id }), make("span", {}, title_plain, byline))));
  }
  parts.found.textContent = `${papers(total)} under this name, which others may share. Tick yours.`;
  search.cursor = next;
  parts.older.hidden = !next;
  parts.tick.hidden = false;
}

onSubmit(parts.find, ({ name }) => {
  search = { q: `au:"${name.replace(/["“”]/g, "")}"`, sort: "date", limit: 100 };
  parts.papers.replaceChildren();
  parts.tick.hidden = true;
  return findPapers();
});
parts.older.addEventListener("click", () => findPapers().catch((error) => (one(".problem", parts.tick).textContent = error.message)));
parts.all.addEventListener("click", () => all("input", parts.papers).forEach((box) => (box.checked = true)));
onSubmit(parts.tick, () => {
  const ticked = all(":checked", parts.papers).map((box) => ({ id: box.value }));
  if (!ticked.length) throw new Error("Tick at least one paper.");
  say(save(ticked));
  parts.tick.hidden = true;
});
