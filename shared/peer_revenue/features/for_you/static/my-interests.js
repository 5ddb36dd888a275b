// What For you goes by, gathered from the reader's lists.

import { LIMITS, edit, list } from "./preferences.js";
import { LIBRARY, savedIds } from "./saved.js";

/** The events after which `interests` may differ. */
export const CHANGES = ["preferences", LIBRARY];

/** With a tag, only its papers count. */
export function interests(tag) {
  const named = Object.fromEntries((tag ? [] : ["watch", "keywords", "authors", "searches"]).map((name) => [name, list(name)]));
  return { saved: savedIds(tag), dismissed: list("dismissed"), ...named };
}

export const isEmpty = ({ dismissed, ...wanted }) => !Object.values(wanted).flat().length;

/** The oldest dismissal makes room for a new one. */
export function setDismissed(id, wanted) {
  const oldest = wanted ? list("dismissed").slice(LIMITS.dismissed - 1) : [];
  edit(...oldest.map((old) => ["dismissed", old, false]), ["dismissed", id, wanted]);
}
