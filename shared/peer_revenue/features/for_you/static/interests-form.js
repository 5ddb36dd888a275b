// The dialog in which the reader lists their keywords and authors.

import { onSubmit, one, without } from "./dom.js";
import { LIMITS, edit, list } from "./preferences.js";

const NAMES = ["keywords", "authors"];
const LONGEST = 80;
const dialog = one("#interests");
const form = one("form", dialog);
// The lists as the dialog showed them. Only what the reader altered is saved, so another device's edits stand.
const shown = {};

export function askForInterests() {
  for (const name of NAMES) form.elements[name].value = (shown[name] = list(name)).join("\n");
  dialog.showModal();
}

// A surname of one word, with any "van der", then one given name. Or any surname, then only initials.
const SURNAME_FIRST = /^\s*((?:(?:van|von|de[lnr]?|d[aiu]|l[ae]|dos|ten|ter) )*[^\s,]+|[^,]+(?=,(?:[\s-]*\p{L}(?:\.|\b))+\s*$))\s*,\s*([^\s,]+(?: \p{L}\.?)*)\s*$/iu;
const SPLIT = {
  // A comma within quotation marks belongs to its phrase.
  keywords: (text) => text.match(/(?:["“][^"”\n]*["”]|[^\n,;])+/g) ?? [],
  authors: (text) => text.split(/[\n;]| and /).flatMap((line) => line.replace(SURNAME_FIRST, "$2 $1").split(",")),
};

/** A line that is on the list already stays whole, whatever it holds. */
function phrasesIn(name, text) {
  const phrases = text.split("\n").flatMap((line) => ([...list(name), ...(shown[name] ?? [])].includes(line) ? line : SPLIT[name](line)));
  return phrases.map((phrase) => phrase.trim()).filter((phrase) => /[\p{L}\p{N}]/u.test(phrase));
}

function editsOf(name, added, dropped = []) {
  const kept = without(list(name), dropped);
  if (new Set([...kept, ...added]).size > LIMITS[name] || added.some((phrase) => phrase.length > LONGEST)) {
    throw new Error(`The limit is ${LIMITS[name]} ${name}, each of up to ${LONGEST} characters.`);
  }
  return [...dropped.map((phrase) => [name, phrase, false]), ...added.map((phrase) => [name, phrase, true])];
}

/** Returns those that the text holds. */
export function addPhrases(name, text) {
  const wanted = phrasesIn(name, text);
  edit(...editsOf(name, wanted));
  return wanted;
}

function editsFor(name, text) {
  const wanted = phrasesIn(name, text);
  return editsOf(name, without(wanted, shown[name]), without(shown[name], wanted));
}

onSubmit(form, (typed) => {
  edit(...NAMES.flatMap((name) => editsFor(name, typed[name])));
  dialog.close();
});
