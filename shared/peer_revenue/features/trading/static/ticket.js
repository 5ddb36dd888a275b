// The ticket: opens beside a word, and shows its price. order-form.js does the trading.

import { api } from "./api.js";
import { all, make, one, partsOf } from "./dom.js";
import { change, figure } from "./format.js";
import { closeForm, isPlacing, openForm } from "./order-form.js";
import { showToggles } from "./toggles.js";

const dialog = one("#ticket");
const parts = partsOf(dialog);
const GAP = 10;
const FULL_HEIGHT = 570;
let anchor, opened;

/** Under the word if the whole form will fit there, and otherwise beside it. */
function position() {
  if (!dialog.open || !anchor.isConnected) return;
  const word = anchor.getBoundingClientRect();
  const [right, lowest] = [document.body.clientWidth - dialog.offsetWidth - GAP, innerHeight - FULL_HEIGHT - GAP];
  const under = word.bottom + GAP <= lowest;
  const left = under ? word.left - 2 * GAP : word.right + GAP <= right ? word.right + GAP : word.left - dialog.offsetWidth - GAP;
  dialog.style.setProperty("--top", `${Math.max(GAP, under ? word.bottom + GAP : lowest)}px`);
  dialog.style.setProperty("--left", `${Math.max(GAP, Math.min(left, right))}px`);
}

/** If it outgrows that room it moves only as far as it must. */
function keepInView() {
  const top = Math.min(parseFloat(dialog.style.getPropertyValue("--top")), innerHeight - dialog.scrollHeight - 2 - GAP);
  dialog.style.setProperty("--top", `${Math.max(GAP, top)}px`);
}

function showQuote(word) {
  parts.name.textContent = word.name;
  parts.price.textContent = figure(word.price);
  parts.use.textContent = word.index ? `In ${figure(word.index, word.index < 10 ? 1 : 0)} of every 1,000 recent papers.` : "";
  const moved = change(word.previous_index, word.index);
  parts.change.replaceChildren(...(moved ? [moved, make("span", { className: "note" }, " last listing")] : []));
  const [low, high] = [Math.min(...word.recent), Math.max(...word.recent)];
  const points = word.recent.map((index, n) => [(100 * n) / (word.recent.length - 1 || 1), 23 - (22 * (index - low)) / (high - low || 1)]);
  parts.sparkline.setAttribute("points", points.join(" "));
  // The page behind may have come from a cache, or from before this trade.
  for (const { price, hype } of all(`[data-quote="${word.ticker}"]`).map(partsOf)) {
    price.textContent = figure(word.price);
    hype?.replaceChildren(change(word.index, word.price) || "–");
  }
}

/** Reads and shows the word, unless the ticket has moved on meanwhile. */
async function showWord() {
  const asked = opened;
  // The query keeps a cache from answering with the price before the player's own trade.
  const word = await api("GET", `/words/${asked.ticker}?at=${Date.now()}`);
  if (asked === opened) showQuote(word);
}

export function openTicket(word, { ticker, side } = word.dataset) {
  if (dialog.open) return;
  opened = { ticker, side };
  anchor?.classList.remove("trading");
  anchor = word;
  anchor.classList.add("trading");
  for (const name of ["name", "price", "change", "use"]) parts[name].textContent = "";
  parts.sparkline.removeAttribute("points");
  parts.ticker.textContent = `$${ticker}`;
  parts.link.href = `/words/${ticker}`;
  parts.watch.dataset.value = ticker;
  showToggles();
  openForm({ ticker, side, showWord });
  dialog.showModal();
  position();
}

dialog.addEventListener("close", () => {
  // This event comes late, perhaps after the next word has been opened.
  if (dialog.open) return;
  anchor.classList.remove("trading");
  closeForm();
});
dialog.addEventListener("mousedown", ({ clientX: x, clientY: y, target, detail }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const outside = target === dialog && (x < left || x > right || y < top || y > bottom);
  // Neither a stray click nor the second half of a double one is a wish to leave an order.
  if (outside && detail < 2 && !isPlacing()) dialog.close();
});
// If the sign-in turns out to have ended, the next page opens the ticket again, empty, to sign in and go on.
document.addEventListener("leaving", ({ detail }) => detail.ended && dialog.open && (detail.ticket = opened));
const watcher = new ResizeObserver(keepInView);
for (const part of dialog.children) watcher.observe(part);
watcher.observe(one("#recovery"));
addEventListener("resize", position);
