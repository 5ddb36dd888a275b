// Writing a saved paper's tags and note. Only what the reader altered is sent, so another device's edits stand.

import { make, notify, on, onKeys, onSubmit, one, press, withdraw, without } from "./dom.js";
import { library, savedPapers, tagCounts, tidyTag } from "./saved.js";
import { account, forget, outbox, outboxName, recall, remember } from "./storage.js";
import { synchronise, unsent } from "./synced.js";

const dialog = one("#annotate");
const form = one("form", dialog);
const fields = form.elements;
const { mostTags, longestTag, longestNote, longestJoinedNote } = form.dataset;
// The paper as it was when its draft was begun, with its `title`.
let before;
// What is typed waits in the outbox, where only its account sees it, until it is saved or cancelled.
const draftName = (id = before.id) => outboxName(["draft", id]);

const length = (text) => [...text].length;
const typedTags = () => [...new Set(fields.tags.value.split(/[,，]/).map(tidyTag).filter(Boolean))];

function offerTags() {
  const add = (tag) => {
    fields.tags.value = `${[...typedTags(), tag].join(", ")}, `;
    keepDraft();
    fields.tags.focus();
  };
  const unused = without([...tagCounts().keys()], typedTags());
  one(".known-tags").replaceChildren(...unused.map((tag) => make("button", { type: "button", onclick: () => add(tag) }, tag)));
}

function keepDraft() {
  remember(draftName(), { before, tags: fields.tags.value, note: fields.note.value });
  offerTags();
}

function open(draft) {
  ({ before, tags: fields.tags.value, note: fields.note.value } = draft);
  // A field changes line endings, which is no edit.
  before.shown ??= fields.note.value;
  one("h2", dialog).textContent = before.title;
  one(".problem", dialog).textContent = "";
  withdraw("draft");
  offerTags();
  dialog.showModal();
}

on("click", "[data-annotate]", (button) => {
  const row = button.closest(".paper");
  const paper = { ...savedPapers().find(({ id }) => id === row.dataset.id), title: one(".title", row).textContent };
  open(recall(draftName(paper.id)) ?? { before: paper, tags: paper.tags.map((tag) => `${tag}, `).join(""), note: paper.note });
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
  const longest = length(before.note) > longestNote ? longestJoinedNote : longestNote;
  if (isRewritten && length(text) > longest) throw new Error(`A note has at most ${(+longest).toLocaleString("en")} characters, and this has ${length(text).toLocaleString("en")}.`);
  const tagChanges = (these, those, value) => without(these, those).map((tag) => ({ kind: "tag", key: `${before.id},${tag}`, value }));
  library.change(...tagChanges(before.tags, tags, null), ...tagChanges(tags, before.tags, true), ...(isRewritten ? [noteChange(text)] : []));
  forget(draftName());
  dialog.close();
});

form.addEventListener("input", keepDraft);
fields.note.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && form.requestSubmit());
// Only Cancel throws away what was typed.
one("[data-close]", form).addEventListener("click", ({ detail }) => detail < 2 && forget(draftName()));
dialog.addEventListener("cancel", (event) => (event.preventDefault(), form.requestSubmit()));
// A browser closes the dialog at a repeated Esc, even with a note that could not be saved.
dialog.addEventListener("close", () => {
  const [draft] = outbox("draft");
  if (draft && !dialog.open) notify("draft", `Your note on “${draft.before.title}” is not saved yet.`, { "Go on with it": () => open(draft), Later() {} });
});

// A note that the account refused, as when it is too long to join another device's, comes back as a draft with both.
document.addEventListener("synchronised", ({ detail: { failed } }) => {
  const refused = !failed && account() && !dialog.open && unsent().find(({ kind, held, value }) => kind === "note" && held && value?.text);
  const paper = refused && savedPapers().find(({ id }) => id === refused.key);
  if (!paper) return;
  const title = one(`[data-id="${paper.id}"] .title`)?.textContent ?? paper.id;
  const typed = recall(draftName(paper.id));
  const note = [paper.note, refused.value.text, typed?.note].filter(Boolean).join("\n\n");
  open({ before: { ...paper, title, shown: paper.note }, tags: typed?.tags ?? paper.tags.join(", "), note });
  keepDraft();
  forget(refused.name);
  one(".problem", dialog).textContent = `Your note was not added to the account’s, and both are here. ${refused.held}`;
  synchronise();
});

onKeys({ r: () => press("[data-read]"), n: () => press("[data-annotate]") });

for (const draft of outbox("draft").slice(0, 1)) open(draft);
