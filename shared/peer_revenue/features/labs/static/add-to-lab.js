// Adding a paper to a lab's list, from any row or page. It is loaded by the first click.

import { api } from "./api.js";
import { make, onSubmit, one, toast } from "./dom.js";

/** `sent` is the note that was typed. */
export function addedMessage({ yours, note }, sent) {
  if (!yours) return "Someone had added it already, so their note stands. It now has your vote in ";
  return sent.trim() && note !== sent.normalize().trim().replace(/\s+/g, " ") ? "It keeps your first note. To change that, take it off and add it again to " : "Added to ";
}

export async function addToLab(button) {
  const labs = (await api("GET", "/labs").catch((error) => toast(error.message)))?.labs;
  if (!labs || one("#add-to-lab")) return;
  if (!labs.length) return toast("You are in no lab yet. ", make("a", { href: "/labs" }, "Make one"), ", or open a colleague’s invitation.");
  const choice = make("select", { name: "lab" }, ...labs.map(({ id, name }) => new Option(name, id)));
  const form = make(
    "form", { method: "dialog" },
    make("label", { hidden: labs.length === 1 }, "Lab", choice),
    make("label", {}, "Why read it?", make("input", { name: "note", maxLength: 280, autocomplete: "off", autofocus: true })),
    make("p", { className: "problem", role: "alert" }),
    make("p", { className: "actions" }, make("button", { className: "primary" }, "Add"), make("button", { type: "button", dataset: { close: "" } }, "Cancel")),
  );
  const heading = make("h2", {}, "Add to ", labs.length === 1 ? make("bdi", {}, labs[0].name) : "a lab");
  const dialog = make("dialog", { id: "add-to-lab", className: "panel", ariaLabel: "Add to a lab", onclose: () => dialog.remove() }, heading, form);
  onSubmit(form, async ({ lab, note }) => {
    const added = await api("POST", `/labs/${lab}/papers`, { paper: button.dataset.toLab, note });
    dialog.close();
    toast(addedMessage(added, note), make("a", { href: `/labs/${lab}` }, "your lab’s list"), ".");
  });
  document.body.append(dialog);
  dialog.showModal();
}
