// The lab page: which of its views to show, making a lab, and joining one. Nothing of a lab is kept in the browser.

import { api, handle, idempotencyKey } from "./api.js";
import { all, counted, make, on, onSubmit, one, partsOf } from "./dom.js";
import { turns } from "./fragments.js";
import { clearLab, showLab } from "./lab.js";
import { admit } from "./session.js";

const invite = () => new URLSearchParams(location.hash.slice(1)).get("invite");
const takeTurn = turns();
let admitting = false;
let makingKey = idempotencyKey(); // kept until a lab is made, so that a second try after a lost reply makes no other

function reveal(view, title, labs = [], current = null) {
  for (const id of ["loading", "start", "invitation", "lab"]) one(`#${id}`).hidden = id !== view;
  if (view !== "lab") clearLab();
  one("h1").textContent = title;
  const tab = (href, name, chosen) => make("a", { href, dir: "auto", ariaCurrent: chosen ? "true" : null }, name);
  // The heading already names an only lab.
  const tabs = (current && labs.length === 1 ? [] : labs).map(({ id, name }) => tab(`/labs/${id}`, name, id === current));
  one("#own-labs").replaceChildren(...tabs, ...(labs.length ? [tab("/labs#new", "New lab", view === "start")] : []));
  for (const field of all(".if-signed-out input")) field.disabled = !!handle();
}

/** Resolves to what draws the view that the address asks for. */
async function load() {
  if (invite()) {
    const { name, members, full } = await api("POST", "/labs/previews", { invite: invite() });
    return () => {
      reveal("invitation", name);
      const parts = partsOf(one("#invitation"));
      parts.size.textContent = counted(members, "member") + (full ? ", and no room for more" : "");
      parts.handle.textContent = handle();
      // Nobody should be signed up for a lab that then turns them away.
      one("#join").hidden = full && !handle();
    };
  }
  const asked = location.pathname.split("/")[2];
  if (asked && !handle()) throw Object.assign(new Error("Only a lab’s members can see it."), { status: 401 });
  const { labs } = handle() ? await api("GET", "/labs") : { labs: [] };
  const id = asked || (location.hash !== "#new" && labs[0]?.id);
  if (!id) return () => reveal("start", labs.length ? "A new lab" : "Lab", labs);
  const lab = await api("GET", `/labs/${id}`);
  return () => {
    history.replaceState(null, "", `/labs/${id}`);
    reveal("lab", lab.name, labs, id);
    showLab(lab);
  };
}

async function show() {
  const isCurrent = takeTurn();
  const draw = await load().catch(({ message, status }) => () => {
    reveal("loading", "Lab");
    const [href, text] = status === 401 ? ["/portfolio#sign-in", "Sign in"] : ["/labs", "Your labs"];
    one("#loading").replaceChildren(`${message} `, status ? make("a", { href }, text) : make("button", { onclick: show }, "Try again"));
  });
  if (isCurrent()) draw();
}

/** A form that first signs its sender up or in. It then opens the lab that `act` resolves to. */
function entering(form, act) {
  onSubmit(form, async ({ way, handle: name, password, ...fields }) => {
    admitting = true;
    try {
      if (!handle()) await admit(way, { handle: name, password });
      history.replaceState(null, "", `/labs/${(await act(fields)).id}`);
      form.reset();
    } finally {
      admitting = false;
      // If the answer was lost, this finds the lab all the same.
      await show();
    }
    one("h1").focus();
  });
}

entering(one("#new-lab"), async (named) => {
  const made = await api("POST", "/labs", named, { "Idempotency-Key": makingKey });
  makingKey = idempotencyKey();
  return made;
});
entering(one("#join"), () => api("POST", "/labs/joins", { invite: invite() }));
on("change", "main [name=way]", ({ form, value }) => (form.elements.password.autocomplete = value === "sessions" ? "current-password" : "new-password"));

document.addEventListener("session", () => {
  if (admitting) return;
  reveal("loading", "Lab");
  one("#loading").textContent = "Loading…";
  show();
});
document.addEventListener("lab-changed", show);
document.addEventListener("visibilitychange", () => document.hidden || one("#lab").hidden || show());
addEventListener("hashchange", () => location.hash === "#main" || show());
addEventListener("pageshow", (event) => event.persisted && show());
show();
