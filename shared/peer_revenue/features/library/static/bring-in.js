// Bringing papers into the library from a file or pasted text. The server reads it, and this saves what is sure and asks about the rest.

import { api, handle } from "./api.js";
import { counted, make, one, onSubmit } from "./dom.js";
import { dayOf, library, mostSaved, savedPapers } from "./saved.js";

const form = one("#bring-in");
const [LOOKED_UP_AT_ONCE, LARGEST_BODY] = [200, 1_000_000];
const [LARGEST_FILE, LARGEST_GZIP, MOST_FETCHED, MOST_TAGS, LONGEST_NOTE] = [10_000_000, 3_290_000, 200, 20, 6000];
const CAUSES = {
  not_held: "not held here yet",
  no_such_title: "not here under this title or DOI, or by other authors",
  unreadable: "could not be read",
  id_and_title_disagree: "its id and its title disagree",
};
const papers = (number) => counted(number, "paper");
const plainButton = (label, onclick) => make("button", { className: "plain", onclick }, label);
export const say = (...content) => form.nextElementSibling.replaceChildren(...content.filter(Boolean));

/** Adds to what the library has, and takes nothing from it. The first is on top. Returns a line that says so, with a way back. */
export function save(items) {
  const held = new Map(savedPapers().map((paper) => [paper.id, paper]));
  const [before, changes, undoing] = [new Set(held.keys()), [], []];
  const [known, noRoom, cut] = [new Set(), new Set(), new Set()];
  function change(kind, key, value, undone = null) {
    changes.push({ kind, key, value });
    undoing.unshift({ kind, key, value: undone });
  }
  for (const { id, tags = [], note, read, saved, trimmed } of items.toReversed()) {
    if (before.has(id)) known.add(id);
    if (!held.has(id) && held.size >= mostSaved()) {
      noRoom.add(id);
      continue;
    }
    if (!held.has(id)) change("paper", id, { saved: saved ?? dayOf(Date.now()) });
    const old = held.get(id) ?? { tags: [], note: "" };
    const allTags = [...new Set([...old.tags, ...tags])];
    const joined = !note || `\n\n${old.note}\n\n`.includes(`\n\n${note}\n\n`) ? old.note : `${old.note}\n\n${note}`.replace(/^\n\n/, "");
    const now = { tags: allTags.slice(0, MOST_TAGS), note: [...joined].slice(0, LONGEST_NOTE).join(""), read: old.read || read };
    if (trimmed || allTags.length > MOST_TAGS || now.note !== joined) cut.add(id);
    for (const tag of now.tags.slice(old.tags.length)) change("tag", `${id},${tag}`, true);
    const replaces = [old.note, now.note];
    if (now.note !== old.note) change("note", id, { text: now.note, replaces }, { text: old.note, replaces });
    if (read && !old.read) change("read", id, true);
    held.set(id, now);
  }
  library.change(...changes);
  const line = make(
    "p",
    {},
    `Saved ${papers(held.size - before.size)}. `,
    known.size && `${papers(known.size)} had been saved already. `,
    noRoom.size && `Your library had no room for ${papers(noRoom.size)}. `,
    cut.size && `Long tags or notes were cut, or an unclear date was left out (write it as YYYY-MM-DD), for ${[...cut].join(", ")}. `,
    changes.length && plainButton("Undo", undo),
  );
  function undo() {
    // A new paper's tags and note go with it.
    library.change(...undoing.map((one) => (before.has(one.key.split(",")[0]) ? one : { ...one, value: null })));
    line.replaceChildren("Your library is as it was.");
  }
  return line;
}

function fold(title, rows, open = rows.length <= 5) {
  const list = make("ul", { className: "ticks", tabIndex: 0 }, ...rows.map((row) => make("li", {}, ...row)));
  return rows.length && make("details", { open }, make("summary", {}, `${rows.length.toLocaleString("en")} ${title}`), list);
}

const link = (id, text) => make("a", { href: `/abs/${id}`, target: "_blank" }, text);
const remark = (...content) => make("span", { className: "note" }, ...content);

function question(reference) {
  const offers = reference.perhaps.map(({ id, title_plain, byline }) => {
    const button = plainButton("Save this one", () => button.replaceWith(save([{ ...reference, id }])));
    return remark(link(id, title_plain), `, by ${byline} (${id}) `, button);
  });
  return [reference.name, remark(reference.cause === "id_and_title_disagree" ? CAUSES[reference.cause] : "It may be:"), ...offers];
}

/** A paper that is not held can be kept by its id. With an account it can be fetched too. */
function offerToKeep(absent) {
  const ids = [...new Set(absent.map(({ id }) => id))];
  const [offer, fetching] = [make("div", { className: "note" }), make("p")];
  const keep = () => offer.replaceChildren(save(absent), "Each fills in when its paper arrives.");
  async function fetchThem() {
    fetching.textContent = "Asking arXiv. It can take five minutes, so leave this page open.";
    try {
      const { fetchPapers } = await import("./paper-requests.js");
      const arrived = (await fetchPapers(ids.slice(0, MOST_FETCHED))).filter(({ state }) => state === "held").map(({ id }) => id);
      const still = absent.filter(({ id }) => !arrived.includes(id));
      offer.replaceWith(save(absent.filter(({ id }) => arrived.includes(id))), offerToKeep(still) || "");
    } catch (error) {
      fetching.replaceChildren(`${error.message} `, button);
    }
  }
  const button = plainButton(`Fetch ${papers(Math.min(ids.length, MOST_FETCHED))} from arXiv`, fetchThem);
  if ("canFetch" in form.dataset) fetching.append(handle() ? button : "With an account, the site can fetch them from arXiv.");
  offer.append(plainButton(`Keep ${counted(ids.length, "id")} not held here yet`, keep), fetching);
  return ids.length && offer;
}

async function read(blob) {
  const gzip = blob.size <= LARGEST_FILE && (await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).blob());
  if (!gzip || gzip.size > LARGEST_GZIP) throw new Error("This is too large. Export it in parts of up to 10 MB, or without abstracts.");
  const reader = new FileReader();
  await new Promise((onloadend) => Object.assign(reader, { onloadend }).readAsDataURL(gzip));
  return api("POST", "/library/files", { gzip: reader.result.split(",")[1] });
}

async function lookUp(references) {
  const [found, missing, left] = [[], [], [...references]];
  while (left.length) {
    say(`Looking them up… ${papers(found.length)} found so far.`);
    const body = { references: left.splice(0, LOOKED_UP_AT_ONCE) };
    while (new Blob([JSON.stringify(body)]).size > LARGEST_BODY) left.unshift(...body.references.splice(body.references.length / 2));
    let answer = await api("POST", "/recommendations/references", body);
    // A search that has just started fetches older years with each request.
    for (let tries = 0; answer.looked_back_to && tries < 12; tries++) answer = await api("POST", "/recommendations/references", body);
    found.push(...answer.found);
    missing.push(...answer.missing);
  }
  return { found, missing };
}

onSubmit(form, async ({ text }) => {
  const blobs = [new Blob([text.trim() && text]), ...one("[type=file]", form).files].filter(({ size }) => size);
  const [references, passedOver] = [[], []];
  one("[type=file]", form).value = "";
  say();
  for (const blob of blobs) {
    const contents = await read(blob).catch(({ message }) => Promise.reject(new Error(blob.name ? `${blob.name}: ${message}` : message)));
    references.push(...contents.references);
    passedOver.push(...contents.passed_over);
  }
  if (!references.length) throw new Error("There is no id, link, title or entry in that, outside comments and headings.");
  const { found, missing } = await lookUp(references).finally(say);
  const place = new Map(references.map(({ id }, n) => [id, n]));
  const kept = missing.filter(({ keep, cause }) => keep && cause === "not_held");
  // The library's own export gives every id, and so its order.
  const sure = kept.length ? [...found, ...kept].sort((a, b) => (place.get(a.id) ?? 0) - (place.get(b.id) ?? 0)) : found;
  const lost = missing.filter((one) => !(one.perhaps.length || kept.includes(one)));
  say(
    save(sure),
    fold("to check, and not saved", missing.filter(({ perhaps }) => perhaps.length).map(question), true),
    fold(
      "not found",
      lost.map(({ id, name, cause }) => [id ? link(id, name) : name, remark(CAUSES[cause])]),
    ),
    offerToKeep(lost.filter(({ cause }) => cause === "not_held")),
    fold(
      "passed over, as comments or headings",
      passedOver.map((line) => [line]),
      false,
    ),
  );
  form.reset();
});
one("[type=file]", form).addEventListener("change", () => form.requestSubmit());
