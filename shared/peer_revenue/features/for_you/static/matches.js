// Marks what the server says that the reader's keywords and authors match.

import { api } from "./api.js";
import { all, make, one } from "./dom.js";
import { list } from "./preferences.js";

const MOST_AT_ONCE = 300;
export const named = () => ({ keywords: list("keywords"), authors: list("authors") });
// By id, a promise of each paper's marks, for the lists as they were.
let known = { lists: "", marks: new Map() };

/** Where these very words stand. Those within a longer word are not the ones that matched. */
function rangesOf(words, element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const locate = (position) => {
    walker.currentNode = element;
    while (walker.nextNode() && position > walker.currentNode.length) position -= walker.currentNode.length;
    return [walker.currentNode, position];
  };
  const literal = words.replace(/[^\p{L}\p{N}]/gu, (sign) => (/\s/.test(sign) ? "\\s+" : `\\u{${sign.codePointAt(0).toString(16)}}`));
  return [...element.textContent.matchAll(new RegExp(`(?<!\\p{L})${literal}(?!\\p{L})`, "gu"))].map((match) => {
    const range = new Range();
    range.setStart(...locate(match.index));
    range.setEnd(...locate(match.index + match[0].length));
    return range;
  });
}

export async function mark() {
  const lists = JSON.stringify(named());
  if (lists !== known.lists) known = { lists, marks: new Map() };
  const [{ marks }, rows] = [known, all(".paper")];
  const idOf = (row) => row.dataset.id ?? one(".toggle", row).dataset.value;
  const unknown = Object.values(named()).flat().length ? rows.map(idOf).filter((id) => !marks.has(id)) : [];
  while (unknown.length) {
    const ids = unknown.splice(0, MOST_AT_ONCE);
    // The papers can be read without their marks, which the next change asks for again.
    const answer = api("POST", "/recommendations/marks", { ...named(), ids }).catch(() => ids.forEach((id) => marks.delete(id)));
    for (const id of ids) marks.set(id, answer.then((found) => found?.papers[id]));
  }
  const found = await Promise.all(rows.map((row) => marks.get(idOf(row))));
  if (marks !== known.marks) return;
  const ranges = rows.flatMap((row, place) => {
    one(".matches", row)?.remove();
    if (!found[place]) return [];
    const { names, words, authors } = found[place];
    // For you has a line for it.
    if (!one(".because", row)) one(".kicker span", row).append(make("span", { className: "matches" }, names.join(", ")));
    const within = (where, texts) => all(where, row).flatMap((element) => texts.flatMap((text) => rangesOf(text, element)));
    return [...within(".title, .abstract", words), ...within(".authors span", authors)];
  });
  CSS.highlights?.set("mine", new Highlight(...ranges));
}
