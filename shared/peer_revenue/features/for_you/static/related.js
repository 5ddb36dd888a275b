// Puts a paper's related papers on its page. If that fails, the link to them stays.

import { announce, one } from "./dom.js";
import { fetchPage } from "./fragments.js";

const place = one("#related");
const found = one("#related-papers", await fetchPage(one("a", place).href));
if (found) {
  place.replaceChildren(found);
  announce("papers");
}
