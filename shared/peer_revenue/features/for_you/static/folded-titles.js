// The titles in a fold of For you: papers that were saved or dismissed.

import { api } from "./api.js";
import { make, one } from "./dom.js";
import { setDismissed } from "./my-interests.js";
import { list } from "./preferences.js";

const MOST_TITLES = 200;
const newest = new WeakMap();

export async function fill(fold, ids) {
  const shown = ids.slice(0, MOST_TITLES);
  newest.set(fold, shown);
  // Without their titles, the ids still lead to the papers.
  const { titles } = await api("POST", "/recommendations/titles", { ids: shown }).catch(() => ({ titles: {} }));
  const undo = (id) => list("dismissed").includes(id) && make("button", { className: "plain", onclick: () => setDismissed(id, false) }, "Undo");
  const row = (id) => make("li", {}, make("a", { href: `/abs/${id}` }, titles[id] ?? id), " ", undo(id));
  if (newest.get(fold) === shown) one("ul", fold).replaceChildren(...shown.map(row));
}
