// Looking at a watched search, or at the page that gathers them, makes its papers no longer new.

import { announce, make, one } from "./dom.js";
import { postForFragment } from "./fragments.js";
import { lastSeen, list, watchedNames } from "./preferences.js";
import { own } from "./watched.js";

/** The reader's own lists go in a request's body, and the page that comes back takes this one's place. */
async function showOwn(page, asked) {
  const only = asked.get("only") === "authors" ? "authors" : "";
  const lists = { ...own(), ...(only && { searches: [] }) };
  one("#main").classList.add("gathering");
  one(".column", page).replaceChildren();
  try {
    const { fragment } = await postForFragment("/recommendations/watched/page", { ...lists, only, from: asked.get("from") ?? "", cursor: asked.get("cursor") ?? "" });
    one("#main").replaceChildren(...one("#main", fragment).children);
  } catch (error) {
    return one(".column", page).append(make("p", { className: "notice", role: "alert" }, `${error.message} `, make("a", { href: "" }, "Try again")));
  }
  lastSeen([...lists.searches, ""]);
  announce("papers");
  if (one(".paper")) import("./reader.js");
}

function gather(page) {
  const asked = new URLSearchParams(location.search);
  if (!asked.has("searches") && !asked.has("authors") && watchedNames().length) return showOwn(page, asked);
  const hasOwnAuthors = asked.get("authors") === list("authors").join("\n");
  lastSeen([...(asked.get("searches")?.split("\n") ?? []), ...(hasOwnAuthors ? [""] : [])]);
}

const [page, button] = [one("#watched-page"), one(".headline .toggle")];
const isNewestFirst = one(".order [aria-current]")?.search.includes("sort=date");
const noteLook = () => button && isNewestFirst && lastSeen([button.dataset.value]);
if (page) gather(page);
document.addEventListener("preferences", noteLook);
noteLook();
