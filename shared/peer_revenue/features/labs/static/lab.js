// One lab: its league table, and the forms that run it.

import { api, handle } from "./api.js";
import { all, announce, make, on, onSubmit, one, partsOf, toast } from "./dom.js";
import { foresightOf, gain } from "./format.js";
import { showList } from "./journal-club.js";

const parts = partsOf(one("#lab"));
const monthName = (month) => new Date(`${month}-15`).toLocaleDateString("en", { month: "long", year: "numeric" });
let lab;

function showTable() {
  const period = one("[name=period]:checked").value;
  const ranked = lab.members.filter(({ rank }) => rank).sort((first, second) => second[period] - first[period]);
  const row = ({ handle: name, rank, best_call: call, [period]: score }, place) => {
    const word = call && make("a", { href: `/words/${call.ticker}` }, `$${call.ticker}`);
    const best = call && make("small", {}, `Best trade: ${call.short ? "shorted" : "bought"} `, word, ", ", gain(call.gain, call.gain < 10 ? 2 : 0));
    return make(
      "tr", { className: name === handle() ? "you" : "" },
      make("td", {}, rank ? `${place + 1}` : "–"),
      make("th", { scope: "row" }, name, name === lab.owner && make("span", { className: "note" }, " owner"), best),
      make("td", {}, rank ? foresightOf(score) : "–"),
    );
  };
  one("#league tbody").replaceChildren(...[...ranked, ...lab.members.filter(({ rank }) => !rank)].map(row));
}

function callRow({ id, claim, handle: name, status, outcome }) {
  const verdict = make("strong", { className: status === "right" ? "up" : "down" }, status === "right" ? "Right:" : "Wrong:");
  return make(
    "li", {},
    make("p", {}, make("a", { href: `/calls/${id}` }, claim), " ", make("span", { className: "note" }, name)),
    outcome && make("p", { className: "note" }, verdict, ` it ${outcome}.`),
  );
}

export function showLab(shown) {
  lab = shown;
  const others = lab.members.map((member) => member.handle).filter((name) => name !== handle());
  one("#lab").classList.toggle("owned", lab.owner === handle());
  one("#lab").classList.toggle("alone", !others.length);
  for (const choice of all("#running select")) choice.replaceChildren(new Option("Choose", ""), ...others.map((name) => new Option(name, name, false, name === choice.value)));
  const link = lab.invite ? `${location.origin}/labs#invite=${lab.invite}` : "";
  parts.invitation.hidden = !link;
  // Once the lab has members, the link need not be on the screen whenever the list is.
  if (others.length) one("#running h2").after(parts.invitation);
  else one("#lab").prepend(parts.invitation);
  if (one("code", parts.invitation).textContent !== link) one("button", parts.invitation).textContent = "Copy";
  one("code", parts.invitation).textContent = link;
  showTable();
  const winner = ({ month, handle: name, foresight }) => make("li", {}, make("span", {}, monthName(month)), make("span", {}, name ?? "A former member"), foresightOf(foresight));
  parts.winners.hidden = !lab.winners.length;
  one("ul", parts.winners).replaceChildren(...lab.winners.map(winner));
  parts.calls.hidden = !lab.calls.length;
  one("ul", parts.calls).replaceChildren(...lab.calls.map(callRow));
  showList(lab);
}

export function clearLab() {
  for (const element of all("#lab :is(tbody, ol, ul, select, code)")) element.replaceChildren();
  for (const form of all("#lab form")) form.reset();
  for (const fold of all("#lab .fold")) fold.open = false;
}

/** `request` gives the method, the path under the lab and the body. */
function running(id, message, request, { gone = false } = {}) {
  const form = one(`#${id}`);
  onSubmit(form, async (fields) => {
    const [method, path, body] = request(fields);
    try {
      await api(method, `/labs/${lab.id}${path}`, body);
      if (gone) history.replaceState(null, "", "/labs");
      form.reset();
      form.parentElement.open = false;
      one("h1").focus();
      toast(message);
    } finally {
      announce("lab-changed");
    }
  });
}

running("rename", "Renamed.", (named) => ["PUT", "/name", named]);
running("replace-link", "The old link no longer works.", () => ["POST", "/invites"]);
running("remove-member", "Removed, and the link is replaced.", (member) => ["DELETE", `/members/${member.handle}`]);
running("hand-on", "Handed on.", (member) => ["PUT", "/owner", member]);
running("leave", "You have left the lab.", () => ["DELETE", `/members/${handle()}`], { gone: true });
running("delete-lab", "The lab has been deleted.", () => ["DELETE", ""], { gone: true });
on("change", "[name=period]", showTable);
