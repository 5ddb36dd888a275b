// The dialog in which the reader lists their keywords and authors.

import { on, onSubmit, one } from "./dom.js";
import { LIMITS, edit, list } from "./preferences.js";

const NAMES = ["keywords", "authors"];
const LONGEST = 80;
const dialog = one("#interests");
const form = one("form", dialog);

function open() {
  for (const name of NAMES) form.elements[name].value = list(name).join("\n");
  dialog.showModal();
}

function editsFor(name, text) {
  const wanted = text.split(/[\n,;]/).map((phrase) => phrase.trim()).filter((phrase) => /[\p{L}\p{N}]/u.test(phrase));
  if (wanted.length > LIMITS[name] || wanted.some((phrase) => phrase.length > LONGEST)) {
    throw new Error(`The limit is ${LIMITS[name]} ${name}, each of up to ${LONGEST} characters.`);
  }
  const dropped = list(name).filter((phrase) => !wanted.includes(phrase));
  return [...dropped.map((phrase) => [name, phrase, false]), ...wanted.map((phrase) => [name, phrase, true])];
}

onSubmit(form, (typed) => {
  edit(...NAMES.flatMap((name) => editsFor(name, typed[name])));
  dialog.close();
});
on("click", "#edit-interests", open);
on("change", "#only-mine", (box) => box.checked && !NAMES.some((name) => list(name).length) && open());
