// Watched searches and followed authors: their new papers on the front page.

import { api } from "./api.js";
import { make, one } from "./dom.js";
import { list } from "./preferences.js";
import { recall, remember } from "./storage.js";

// The authors are counted together, under the empty name.
export const names = () => [...list("searches"), ...(list("authors").length ? [""] : [])];
export const own = () => ({ searches: list("searches"), authors: list("authors") });

/** For each name, the newest listing when the reader last looked at it, or else when they first watched it. */
export function lastSeen(latest, lookedAt = []) {
  const before = new Map(Object.entries(recall("own:searches-seen") ?? {}));
  const seen = new Map(names().map((name) => [name, lookedAt.includes(name) ? latest : (before.get(name) ?? latest)]));
  remember("own:searches-seen", Object.fromEntries(seen));
  return seen;
}

let asked;
async function countNew(section) {
  const seen = lastSeen(section.dataset.latest);
  if (asked === JSON.stringify(own())) return;
  asked = JSON.stringify(own());
  const rows = names().map((name) => {
    const href = name ? `/search?${new URLSearchParams({ q: name, sort: "date" })}` : "/search/watched?only=authors";
    return [name, make("li", {}, make("a", { className: "word", href }, name || "Authors you follow"), make("span", { className: "up" }))];
  });
  one("ul", section).replaceChildren(...rows.map(([, row]) => row));
  section.hidden = !rows.length;
  document.documentElement.classList.remove("watching");
  // The links work without their counts.
  const reply = rows.length && (await api("POST", "/recommendations/watched", own()).catch(() => null));
  if (!reply) return;
  for (const [name, row] of rows) {
    const unseen = Object.entries(reply.counts[name] ?? {}).reduce((sum, [day, papers]) => sum + (day > seen.get(name) ? papers : 0), 0);
    row.lastChild.textContent = unseen ? `${unseen.toLocaleString("en")} new` : "";
  }
}

const section = one("#watched-searches");
const update = () => section && countNew(section);
document.addEventListener("preferences", update);
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  asked = null;
  update();
});
update();
