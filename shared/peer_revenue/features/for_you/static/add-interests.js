// Telling For you what one works on: topics, one's own papers, or pasted references.

import { api, handle } from "./api.js";
import { all, counted, make, onSubmit, one, partsOf } from "./dom.js";
import { addPhrases } from "./interests-form.js";
import { CHANGES, interests, isEmpty } from "./my-interests.js";
import { savedIds, setSaved } from "./saved.js";

const panel = one("#add");
const parts = partsOf(panel);
// What one request takes, with room to spare.
const PIECE = { references: 200, characters: 200_000 };
const LARGEST_FILE = 30_000_000;
const MOST_FETCHED = 200;
const CAUSES = { not_held: "not held here yet", no_such_title: "not here under this title, or by other authors", unreadable: "could not be read" };
const papers = (number) => counted(number, "paper");
const say = (...content) => parts.outcome.replaceChildren(...content.filter(Boolean));

export function open(wasAskedFor) {
  panel.hidden = false;
  parts.done.hidden = isEmpty(interests());
  if (!wasAskedFor) return;
  panel.scrollIntoView();
  all("form :is(input, textarea)", panel).find((field) => field.checkVisibility()).focus({ preventScroll: true });
}

/** Says what was saved, with a way back. */
function save(ids, ...more) {
  const before = new Set(savedIds());
  const fresh = [...new Set(ids)].filter((id) => !before.has(id));
  setSaved(fresh, true);
  const [added, known] = [savedIds().length - before.size, new Set(ids).size - fresh.length];
  const undo = make("button", { className: "plain", onclick: () => (setSaved(fresh, false), say("They are out of your library again.")) }, "Undo");
  const full = added < fresh.length && ` Your library had no room for ${papers(fresh.length - added)}.`;
  say(make("p", {}, `Saved ${papers(added)}.`, known && ` ${papers(known)} had been saved already.`, full, " ", added && undo), ...more);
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
  save(found.flatMap((answer) => answer.papers.map(({ id }) => id)));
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
  const ticked = all(":checked", parts.papers).map((box) => box.value);
  if (!ticked.length) throw new Error("Tick at least one paper.");
  save(ticked.toReversed());
  parts.tick.hidden = true;
});

/** A long text is sent in pieces, cut between its entries or its lines. */
function* piecesOf(text) {
  const entryStart = /^(?=[ \t\ufeff]*@\s*\w+\s*[{(])/m;
  const isBibtex = entryStart.test(text);
  let piece = [];
  for (const reference of text.split(isBibtex ? entryStart : /^/m).filter((one) => !isBibtex || entryStart.test(one))) {
    if (piece.length === PIECE.references || (piece.length && piece.join("").length + reference.length > PIECE.characters)) yield piece.splice(0).join("");
    piece.push(reference);
  }
  yield piece.join("");
}

async function addReferences(texts) {
  const [found, missing] = [[], []];
  try {
    for (const text of texts.flatMap((one) => [...piecesOf(one)])) {
      say(`Looking them up… ${papers(found.length)} found so far.`);
      const ask = () => api("POST", "/recommendations/references", { text });
      let answer = await ask();
      // A search that has just started fetches older years with each request.
      for (let tries = 0; answer.looked_back_to && tries < 12; tries++) answer = await ask();
      found.push(...answer.found.map(({ id }) => id));
      missing.push(...answer.missing);
    }
  } finally {
    say();
    if (found.length || missing.length) save(found, missing.length && listMissing(missing));
  }
  if (!found.length && !missing.length) throw new Error("There is no id, link, title or BibTeX entry in that.");
  parts.paste.reset();
}

function listMissing(missing) {
  const row = ({ name, id, cause }) => make("li", {}, id ? make("a", { href: `/abs/${id}` }, name) : name, make("span", { className: "note" }, CAUSES[cause]));
  const names = make("ul", { className: "ticks", tabIndex: 0 }, ...missing.map(row));
  const fold = make("details", { open: missing.length <= 5 }, make("summary", {}, `${missing.length.toLocaleString("en")} not found`), names);
  return make("div", {}, fold, "canFetch" in panel.dataset && offerToFetch(missing));
}

function offerToFetch(missing) {
  const ids = [...new Set(missing.map(({ id }) => id).filter(Boolean))].slice(0, MOST_FETCHED);
  const offer = make("p", { className: "note" });
  async function onclick() {
    offer.textContent = "Asking arXiv. It can take five minutes, so leave this page open.";
    try {
      const { fetchPapers } = await import("./paper-requests.js");
      const held = (await fetchPapers(ids)).filter(({ state }) => state === "held").map(({ id }) => id);
      const still = missing.filter(({ id }) => !held.includes(id));
      save(held, still.length && listMissing(still));
    } catch (error) {
      offer.replaceChildren(`${error.message} `, button);
    }
  }
  const button = make("button", { className: "plain", onclick }, `Fetch ${papers(ids.length)} from arXiv`);
  offer.append(handle() ? button : "With an account, the site can fetch papers that it does not hold from arXiv.");
  return ids.length && offer;
}

onSubmit(parts.paste, async ({ text }) => {
  const files = [...parts.file.files];
  parts.file.value = "";
  if (files.some((file) => file.size > LARGEST_FILE)) throw new Error(`The limit for a file is ${LARGEST_FILE / 1e6} MB.`);
  await addReferences([text, ...(await Promise.all(files.map((file) => new Response(file).text())))].filter((one) => one.trim()));
});
parts.file.addEventListener("change", () => parts.paste.requestSubmit());
