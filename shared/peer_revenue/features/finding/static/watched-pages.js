// Looking at a watched search, or at the page that gathers them, makes its papers no longer new.

import { one } from "./dom.js";
import { list } from "./preferences.js";
import { lastSeen, names, own } from "./watched.js";

function gather(page) {
  if (!location.search && names().length) return location.replace(`?${own()}`);
  const shown = new URLSearchParams(location.search);
  const hasOwnAuthors = shown.get("authors") === list("authors").join("\n");
  lastSeen(page.dataset.latest, [...(shown.get("searches")?.split("\n") ?? []), ...(hasOwnAuthors ? [""] : [])]);
  // So that a reload or a bookmark shows the lists as they are by then.
  if (`${shown}` === `${own()}`) history.replaceState(null, "", location.pathname);
}

const [page, button] = [one("#watched-page"), one(".toggle[data-latest]")];
const isNewestFirst = one(".order [aria-current]")?.search.includes("sort=date");
const noteLook = () => button && lastSeen(button.dataset.latest, isNewestFirst ? [button.dataset.value] : []);
if (page) gather(page);
document.addEventListener("preferences", noteLook);
noteLook();
