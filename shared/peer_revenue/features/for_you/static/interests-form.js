// The dialog in which the reader lists their keywords and authors.

import { onSubmit, one } from "./dom.js";
import { LIMITS, edit, list } from "./preferences.js";

const NAMES = ["keywords", "authors"];
const LONGEST = 80;
const dialog = one("#interests");
const form = one("form", dialog);

export function askForInterests() {
  for (const name of NAMES) form.elements[name].value = list(name).join("\n");
  dialog.showModal();
}

// A surname of one word, with any "van der", then one given name. Or any surname, then only initials.
const SURNAME_FIRST = /^\s*((?:(?:van|von|de[lnr]?|d[aiu]|l[ae]|dos|ten|ter) )*[^\s,]+|[^,]+(?=,(?:[\s-]*\p{L}(?:\.|\b))+\s*$))\s*,\s*([^\s,]+(?: \p{L}\.?)*)\s*$/iu;
const SPLIT = {
  // A comma within quotation marks belongs to its phrase.
  keywords: (text) => text.match(/(?:["“][^"”\n]*["”]|[^\n,;])+/g) ?? [],
  authors: (text) => text.split(/[\n;]| and /).flatMap((line) => (list("authors").includes(line) ? line : line.replace(SURNAME_FIRST, "$2 $1").split(","))),
};

function phrasesIn(name, text, others = []) {
  const wanted = SPLIT[name](text).map((phrase) => phrase.trim()).filter((phrase) => /[\p{L}\p{N}]/u.test(phrase));
  if (new Set([...others, ...wanted]).size > LIMITS[name] || wanted.some((phrase) => phrase.length > LONGEST)) {
    throw new Error(`The limit is ${LIMITS[name]} ${name}, each of up to ${LONGEST} characters.`);
  }
  return wanted;
}

/** Returns those that the text holds. */
export function addPhrases(name, text) {
  const wanted = phrasesIn(name, text, list(name));
  edit(...wanted.map((phrase) => [name, phrase, true]));
  return wanted;
}

function editsFor(name, text) {
  const wanted = phrasesIn(name, text);
  const dropped = list(name).filter((phrase) => !wanted.includes(phrase));
  return [...dropped.map((phrase) => [name, phrase, false]), ...wanted.map((phrase) => [name, phrase, true])];
}

onSubmit(form, (typed) => {
  edit(...NAMES.flatMap((name) => editsFor(name, typed[name])));
  dialog.close();
});
