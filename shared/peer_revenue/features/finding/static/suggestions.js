// Suggestions for the box at the top, fetched when it first has the focus. The form works without them.

import { make, one } from "./dom.js";

const box = one(".jump input");
const reply = await fetch("/go/suggestions");
const names = reply.ok ? await reply.json() : {};
box.list.replaceChildren(...Object.entries(names).map(([value, label]) => make("option", { value, label })));

box.addEventListener("input", ({ inputType = "insertReplacementText" }) => {
  const picked = inputType === "insertReplacementText";
  if (picked && Object.hasOwn(names, box.value)) box.form.requestSubmit();
});
