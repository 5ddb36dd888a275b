// The closest papers: saving and citing those that are ticked, asking of a bibliography, and coming back to an answer.

import { api } from "./api.js";
import { all, announce, counted, make, on, one, onPress, toast } from "./dom.js";
import { parse } from "./fragments.js";
import { saveFile } from "./save-file.js";
import { chosenTag, LIBRARY, library, savedIds, setSaved, tagCounts, tagFragment, tidyTag } from "./saved.js";

const MOST_ENTRIES = 2000;
// Of a posted form, in which each brace and space takes three.
const MOST_BYTES = 990_000;

const ticks = (state = "") => all(`.tick input${state}`).map(({ value }) => value);
const chosen = () => (ticks(":checked").length ? ticks(":checked") : ticks());

/** The tab remembers them, as a reader opens a paper and comes back before ticking the next. */
function showTicks() {
  for (const box of all(".tick input")) box.checked = history.state?.ticked?.includes(box.value);
  for (const span of all(".keep span")) span.textContent = ticks(":checked").length || "all";
}

on("change", ".tick input", () => {
  history.replaceState({ ...history.state, ticked: ticks(":checked") }, "");
  showTicks();
});

on("submit", ".keep", (form, event) => {
  event.preventDefault();
  const [tag, wanted] = [tidyTag(form.tag.value), chosen()];
  setSaved(wanted.filter((id) => !savedIds().includes(id)).reverse(), true);
  const ids = wanted.filter((id) => savedIds().includes(id));
  library.change(...ids.map((id) => ({ kind: "tag", key: `${id},${tag}`, value: true })));
  const rest = ids.length < wanted.length ? " Your library has no room for the rest." : "";
  toast(`Saved ${counted(ids.length, "paper")} under `, make("a", { href: `/library${tagFragment(tag)}` }, tag), `.${rest}`);
});

onPress("[data-cite-ticked]", async () => {
  const { text } = await api("POST", "/library/exports", { format: "bibtex", papers: chosen().map((id) => ({ id })) });
  saveFile("closest.bib", "text/plain", [text]);
});

function askOf(references) {
  const form = one("#missing");
  form.references.value = references;
  if (String(new URLSearchParams({ references })).length < MOST_BYTES) return form.submit();
  one(".problem", form).textContent = "That file is too large. Export it without abstracts, or bring it into your library under a tag.";
}

const askOfTag = (tag) => askOf(savedIds(tag).slice(0, MOST_ENTRIES).join("\n"));
on("change", "#missing [type=file]", async ({ files: [file] }) => {
  try {
    if (file) askOf(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
  } catch {
    one("#missing .problem").textContent = "This is not UTF-8 text. Save or export it again with the encoding UTF-8.";
  }
});
on("change", "#missing select", ({ value }) => value && askOfTag(value));

function offerTags() {
  const tags = [...tagCounts()].map(([tag, papers]) => make("option", { value: tag }, `${tag} (${papers})`));
  one("#missing select")?.replaceChildren(make("option", { value: "" }, tags.length ? "Choose one" : "You have none yet"), ...tags);
}

/** Going back to a posted page would ask the reader to send it again. So the tab remembers, and this sends it. */
async function answerAgain({ action, fields }) {
  const reply = await fetch(action, { method: "POST", body: new URLSearchParams(fields) });
  one("#main").replaceChildren(...one("#main", parse(await reply.text())).children);
  announce("papers");
}

const form = one("[data-asked]");
const fields = form && Object.fromEntries(new FormData(form));
if (location.pathname.startsWith("/closest")) {
  const tag = chosenTag();
  if (fields.q || fields.references) history.replaceState({ ...history.state, action: form.action, fields }, "", "/closest");
  else if (history.state?.fields) await answerAgain(history.state).catch(() => toast("The site did not answer. Reload to try again."));
  else if (tag && savedIds(tag).length) {
    history.replaceState(history.state, "", "/closest");
    askOfTag(tag);
  }
  if (one(".paper")) import("./reader.js");
}
document.addEventListener(LIBRARY, offerTags);
offerTags();
showTicks();
