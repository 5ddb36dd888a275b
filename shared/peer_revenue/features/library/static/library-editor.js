// Writing a saved paper's tags and note. Only what the reader altered is sent, so another device's edits stand.

import { make, on, onKeys, onSubmit, one } from "./dom.js";
import { press } from "./rows.js";
import { library, savedPapers, tagCounts } from "./saved.js";
import { enqueue, unsent } from "./synced.js";

const dialog = one("#annotate");
const form = one("form", dialog);
const fields = form.elements;
const { mostTags, longestTag, longestNote } = form.dataset;
let before;

const length = (text) => [...text].length;
/** As `parse_tag` in features/library/saved.py. */
const tidy = (tag) => tag.toLowerCase().replace(/[\s\x1c-\x1f\x85]+/g, " ").replace(/^[# ]+/, "").trim().toWellFormed();
const typedTags = () => [...new Set(fields.tags.value.split(/[,，]/).map(tidy).filter(Boolean))];

function offerTags() {
  const add = (tag) => {
    fields.tags.value = `${[...typedTags(), tag].join(", ")}, `;
    offerTags();
    fields.tags.focus();
  };
  const unused = [...tagCounts().keys()].filter((tag) => !typedTags().includes(tag));
  one(".known-tags").replaceChildren(...unused.map((tag) => make("button", { type: "button", onclick: () => add(tag) }, tag)));
}

on("click", "[data-annotate]", (button) => {
  const row = button.closest(".paper");
  before = savedPapers().find(({ id }) => id === row.dataset.id);
  one("h2", dialog).textContent = one(".title", row).textContent;
  one(".problem", dialog).textContent = "";
  fields.tags.value = before.tags.map((tag) => `${tag}, `).join("");
  fields.note.value = before.note;
  // A field changes line endings, which is no edit.
  before.shown = fields.note.value;
  offerTags();
  dialog.showModal();
});

/** This takes the place of an unsent edit, which the account may or may not have by the time it arrives. */
function noteChange(text) {
  const earlier = unsent().find(({ kind, key }) => kind === "note" && key === before.id)?.value?.replaces ?? [];
  return { kind: "note", key: before.id, value: { text, replaces: [...earlier.slice(0, 1), ...earlier.slice(1).slice(-2), before.note] } };
}

onSubmit(form, () => {
  const [tags, text] = [typedTags(), fields.note.value.trim().toWellFormed()];
  const isRewritten = fields.note.value !== before.shown;
  if (tags.length > mostTags) throw new Error(`A paper has at most ${mostTags} tags.`);
  if (tags.some((tag) => length(tag) > longestTag)) throw new Error(`A tag has at most ${longestTag} characters. Put commas between tags.`);
  if (isRewritten && length(text) > longestNote) throw new Error(`A note has at most ${(+longestNote).toLocaleString("en")} characters, and this has ${length(text).toLocaleString("en")}.`);
  const tagChanges = (these, those, value) => these.filter((tag) => !those.includes(tag)).map((tag) => ({ kind: "tag", key: `${before.id},${tag}`, value }));
  library.change(...tagChanges(before.tags, tags, null), ...tagChanges(tags, before.tags, true), ...(isRewritten ? [noteChange(text)] : []));
  dialog.close();
});

fields.tags.addEventListener("input", offerTags);
fields.note.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && form.requestSubmit());
// Only Cancel throws away what was typed.
dialog.addEventListener("cancel", (event) => (event.preventDefault(), form.requestSubmit()));

onKeys({ r: () => press("[data-read]"), n: () => press("[data-annotate]") });

document.addEventListener("session", ({ detail }) => {
  if (!detail.left) return;
  // What was being written waits, out of sight, for the account that has left.
  if (dialog.open && fields.note.value !== before.shown) enqueue({ ...noteChange(fields.note.value), path: "/me/library" }, detail.left);
  dialog.close();
  form.reset();
  for (const part of ["h2", ".known-tags"]) one(part, dialog).replaceChildren();
});
