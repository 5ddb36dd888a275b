// A lab's list of papers, on its page.

import { addedMessage } from "./add-to-lab.js";
import { api, handle } from "./api.js";
import { all, announce, counted, make, on, onSubmit, one, partsOf, toast } from "./dom.js";
import { parse } from "./fragments.js";
import { saveFile } from "./save-file.js";

const parts = partsOf(one("#club"));
let lab;
let pressed; // the paper and the button last pressed, since the list is drawn afresh after it

async function change(path, body, { id } = lab) {
  pressed = `[data-id="${body.paper}"] [data-does=${path}]`;
  try {
    await api("POST", `/labs/${id}/${path}`, body);
    const undo = () => (toast(), change(path, { ...body, removed: false }, { id }));
    if (body.removed) toast("Taken off, with its note and votes. ", make("button", { className: "plain", onclick: undo }, "Undo"));
  } catch (error) {
    toast(error.message);
  }
  announce("lab-changed");
}

function row({ id: paper, title, title_html: html, authors, added_by: adder, note, votes, voted, discussed }) {
  const button = (does, body, text, more) => make("button", { className: "plain", dataset: { does, once: "" }, onclick: () => change(does, { paper, ...body }), ...more }, text);
  // The title was typeset by the server. Everything that a member wrote goes in as text.
  const typeset = parse(html);
  for (const link of all("a", typeset)) link.replaceWith(...link.childNodes);
  return make(
    "li", { dataset: { id: paper } },
    button("votes", { vote: !voted }, `${votes}`, { className: "vote", ariaPressed: voted, ariaLabel: `${counted(votes, "vote")} for ${title}` }),
    make(
      "div", {},
      make("h3", { className: "title" }, make("a", { href: `/abs/${paper}` }, ...typeset.childNodes)),
      make("p", { className: "authors" }, authors),
      adder && make("p", { className: "why" }, ...(note ? [make("strong", {}, adder), ": ", make("bdi", {}, note)] : ["Added by ", make("strong", {}, adder)])),
      make(
        "p", { className: "actions" },
        discussed && make("span", { className: "note" }, `Discussed ${new Date(discussed).toLocaleDateString([], { dateStyle: "medium" })}`),
        button("discussions", { discussed: !discussed }, discussed ? "Put back" : "Mark discussed"),
        [adder, lab.owner].includes(handle()) && button("removals", { removed: true }, "Take off"),
      ),
    ),
  );
}

export function showList(shown) {
  lab = shown;
  const [waiting, past] = [false, true].map((done) => lab.papers.filter(({ discussed }) => !!discussed === done));
  parts.waiting.replaceChildren(...waiting.map(row));
  parts.nothing.hidden = waiting.length > 0;
  parts.past.hidden = !past.length;
  one("summary", parts.past).textContent = `Discussed (${past.length})`;
  one("ol", parts.past).replaceChildren(...past.map(row));
  one("#export").hidden = !lab.papers.length;
  if (pressed) (one(pressed)?.checkVisibility() ? one(pressed) : one("#club h2")).focus({ preventScroll: true });
  pressed = null;
}

onSubmit(one("#add-paper"), async (fields) => {
  toast(addedMessage(await api("POST", `/labs/${lab.id}/papers`, fields), fields.note), "the list.");
  one("#add-paper").reset();
  announce("lab-changed");
});

on("click", "#export", async () => {
  const file = await api("GET", `/labs/${lab.id}/papers.bib`, null, null, (reply) => reply.blob()).catch((error) => toast(error.message));
  if (file) saveFile("journal-club.bib", file.type, [file]);
});
