// What has happened since the player last looked, at the top of the portfolio.

import { api } from "./api.js";
import { make, one } from "./dom.js";

function line({ text, path, linked, warning }) {
  const at = path ? text.indexOf(linked) : -1;
  const parts = at < 0 ? [text] : [text.slice(0, at), make("a", { href: path }, linked), text.slice(at + linked.length)];
  return make("li", { className: warning ? "warning" : "" }, ...parts);
}

/** Once it is on the screen it has been seen. If the site does not hear that, it only tells it again. */
function acknowledge(look) {
  if (document.hidden) document.addEventListener("visibilitychange", () => acknowledge(look), { once: true });
  else api("POST", "/me/news/looks", look).catch(() => {});
}

export function showNews({ sentences, listings, gain, look }) {
  const [first, ...rest] = listings ? sentences : [{ text: "Since you last looked" }, ...sentences];
  one("#news").hidden = !sentences.length;
  Object.assign(one("#news h2"), { textContent: first.text, className: gain > 0 ? "up" : gain < 0 ? "down" : "" });
  one("#news ul").replaceChildren(...rest.map(line));
  if (look) acknowledge(look);
}
