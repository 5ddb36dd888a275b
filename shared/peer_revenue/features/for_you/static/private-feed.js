// The address of the reader's private feed: making one, and revoking it.

import { api } from "./api.js";
import { one, partsOf } from "./dom.js";

const parts = partsOf(one("#feed"));

function display(feed) {
  const made = feed?.created && new Date(feed.created).toLocaleDateString("en-GB", { dateStyle: "long" });
  parts.state.textContent = feed?.url ? "Copy it now: it is shown only once. Anyone who has it can see what is picked for you." : made ? `You made an address on ${made}. A new one ends it.` : "";
  parts.url.textContent = feed?.url ?? "";
  parts.url.nextElementSibling.textContent = "Copy";
  parts.address.hidden = !feed?.url;
  parts.revoke.hidden = !made;
  parts.make.textContent = made ? "Make a new address" : "Make its address";
}

let turn = Promise.resolve();
/** In turn, so that after a double click the address shown is the one that works. */
const ask = (method) => (turn = turn.then(() => api(method, "/me/feed")).then(display, (error) => (parts.state.textContent = error.message)));

export const show = () => ask("GET");
parts.make.addEventListener("click", () => ask("POST"));
parts.revoke.addEventListener("click", () => ask("DELETE"));
// Only now, as a click made while this script was on its way would have done nothing.
parts.make.hidden = false;
