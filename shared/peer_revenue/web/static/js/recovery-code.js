// A new recovery code stays on show until its owner says that they have it. The code itself is never stored: if the page
// goes first, the portfolio offers another.

import { announce, on, one } from "./dom.js";
import { forget, handle, recall, remember } from "./storage.js";

const UNSEEN = "own:unseen-recovery-code";
const panel = one("#recovery");
const ticket = one("#ticket");

/** Whether the account has a code that its owner may never have seen. */
export const isCodeUnseen = (name = handle()) => !!name && recall(UNSEEN) === name.trim().toLowerCase();
export const isCodeOnShow = () => !panel.hidden;
/** Called before asking for a code, since the answer may be lost. */
export const expectCode = (name = handle()) => remember(UNSEEN, name.trim().toLowerCase());

export function stopExpectingCode() {
  forget(UNSEEN);
  announce("recovery-code");
}

function place() {
  (ticket.open ? ticket : (one("#new-code") ?? one("#notices"))).append(panel);
  panel.scrollIntoView({ block: "nearest" });
}

export function showCode(code) {
  one("code", panel).textContent = code;
  one("[data-copy]", panel).textContent = "Copy";
  panel.hidden = !code;
  place();
  announce("recovery-code");
}

ticket.addEventListener("close", place);
on("click", "#recovery [data-copy]", stopExpectingCode);
on("click", "[data-code-kept]", () => {
  stopExpectingCode();
  showCode("");
});
