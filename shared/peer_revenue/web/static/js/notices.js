// News that must not be missed. Unlike a toast, a notice stays until it is dealt with or dismissed.

import { make, one } from "./dom.js";

export const withdraw = (name) => one(`[data-notice="${name}"]`)?.remove();

/** Replaces the notice of that name. `actions` maps the labels of its buttons to what they do. */
export function notify(name, text, actions = { OK() {} }) {
  if (one(`[data-notice="${name}"] p`)?.textContent === text) return;
  withdraw(name);
  const button = ([label, act]) => make("button", { onclick: () => (withdraw(name), act()) }, label);
  const buttons = make("p", { className: "actions" }, ...Object.entries(actions).map(button));
  one("#notices").append(make("div", { dataset: { notice: name } }, make("p", {}, text), buttons));
}
