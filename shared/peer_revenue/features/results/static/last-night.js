// The front page's one line of a player's news. Its room is kept from the start, so that the page does not jump.

import { api, handle } from "./api.js";
import { make, one } from "./dom.js";

async function update() {
  // The papers matter more than this line, so a failure says nothing.
  const news = handle() && (await api("GET", "/me/news").catch(() => null));
  if (news?.headline) one("#last-night").replaceChildren(make("a", { href: "/portfolio" }, news.headline));
}

document.addEventListener("session", update);
update();
