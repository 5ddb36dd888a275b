// The form that publishes a position as a call. The ticket offers it.

import { api } from "./api.js";
import { one, onSubmit, partsOf } from "./dom.js";

const dialog = one("#call");
const parts = partsOf(dialog);
const ALREADY = "You have an open call on this word.";
let terms = {};

function showMade(id, news) {
  parts.form.hidden = !!id;
  parts.made.hidden = !id;
  parts.news.textContent = news;
  parts.link.href = `/calls/${id}`;
  if (id) parts.link.focus();
}

export async function openCall({ call: ticker, direction, claim }) {
  // If this fails, publishing still finds out.
  const record = await api("GET", "/me/calls").catch(() => null);
  if (ticker !== terms.ticker) parts.form.reset();
  terms = { ticker, direction };
  const id = record?.open[ticker];
  parts.claim.textContent = id ? `$${ticker}` : claim;
  one(".problem", dialog).textContent = "";
  showMade(id, ALREADY);
  dialog.showModal();
}

onSubmit(parts.form, async (fields) => {
  try {
    const { id, claim } = await api("POST", "/calls", { ...terms, ...fields });
    parts.claim.textContent = claim;
    showMade(id, "Published.");
  } catch (error) {
    // As when the answer to an earlier try was lost.
    if (error.code !== "already_called") throw error;
    showMade(error.figures.id, ALREADY);
  }
  parts.form.reset();
});
