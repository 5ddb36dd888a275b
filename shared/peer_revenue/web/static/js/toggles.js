// The Watch and Save buttons.

import { account } from "./account-storage.js";
import { all, make, on, toast } from "./dom.js";
import { LIMITS, edit, list } from "./preferences.js";
import { LIBRARY, mostSaved, savedIds, savedPapers, setSaved } from "./saved.js";

const preference = (name) => ({ values: () => list(name), limit: () => LIMITS[name], set: (value, wanted) => edit([name, value, wanted]) });
const saved = { values: savedIds, limit: mostSaved, set: (id, wanted) => setSaved([id], wanted) };
const LISTS = {
  watch: { ...preference("watch"), off: "Watch", on: "Watching", path: "/", place: "your front page" },
  reading_list: { ...saved, off: "Save", on: "Saved", path: "/library", place: "your library" },
  searches: { ...preference("searches"), off: "Watch", on: "Watching", path: "/search/watched", place: "your searches and authors" },
  authors: { ...preference("authors"), off: "Follow", on: "Following", path: "/search/watched", place: "your searches and authors" },
};

export function showToggles() {
  for (const [name, words] of Object.entries(LISTS)) {
    const values = new Set(words.values());
    for (const button of all(`.toggle[data-list=${name}]`)) {
      const pressed = values.has(button.dataset.value);
      button.ariaPressed = pressed;
      if (button.textContent !== words[pressed ? "on" : "off"]) button.textContent = words[pressed ? "on" : "off"];
    }
  }
}

on("click", ".toggle", ({ dataset: { list: name, value } }) => {
  const { values, limit, set, path, place } = LISTS[name];
  const [wanted, link, isPaper] = [!values().includes(value), make("a", { href: path }, place), name === "reading_list"];
  if (wanted && values().length >= limit()) {
    return toast(`The limit is ${limit().toLocaleString("en")}. Take something off `, link, isPaper && !account() ? " first, or sign in for more." : " first.");
  }
  const isAnnotated = isPaper && savedPapers().some(({ id, tags, note }) => id === value && (tags.length || note));
  set(value, wanted);
  if (!isAnnotated) return toast(wanted ? "Added to " : "Taken off ", link, ".");
  toast("Taken off ", link, ", with its tags and note. ", make("button", { className: "plain", onclick: () => (set(value, true), toast()) }, "Undo"));
});

for (const change of ["preferences", LIBRARY, "papers"]) document.addEventListener(change, showToggles);
showToggles();
