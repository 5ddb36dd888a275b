// Puts a paper's related papers on its page. If that fails, the link to them stays.

import { announce, one } from "./dom.js";

const place = one("#related");
const reply = await fetch(one("a", place).href).catch(() => null);
if (reply?.ok) {
  place.replaceChildren(one("#related-papers", new DOMParser().parseFromString(await reply.text(), "text/html")));
  announce("papers");
}
