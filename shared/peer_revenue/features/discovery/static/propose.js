// Shows the word that a phrase would be, and proposes it once the player agrees.

import { api } from "./api.js";
import { make, onSubmit, one, partsOf } from "./dom.js";

const form = one("#proposal");
const preview = one("#preview");
const parts = partsOf(preview);
let previewed;

form.addEventListener("input", () => {
  preview.hidden = true;
});

onSubmit(form, async ({ phrase }) => {
  preview.hidden = true;
  const { name, ticker, forms, points, papers } = await api("POST", "/proposals/previews", { phrase });
  if (form.phrase.value !== phrase) return;
  previewed = phrase;
  const shares = points.map((week) => (1000 * week.papers) / week.total);
  const top = Math.ceil(Math.max(1, ...shares));
  const spots = shares.map((share, week) => `${(100 * week) / (shares.length - 1 || 1)} ${100 - (100 * share) / top}`);
  const day = ({ period }) => new Date(period).toLocaleDateString("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
  const texts = { name, ticker: `$${ticker}`, forms: forms.join(" · "), top, first: day(points[0]), last: day(points.at(-1)) };
  for (const [part, text] of Object.entries(texts)) parts[part].textContent = text;
  parts.line.setAttribute("d", `M${spots.join("L")}`);
  parts.papers.replaceChildren(...papers.map(({ id, title }) => make("li", {}, make("a", { href: `/abs/${id}` }, title))));
  one(".problem", preview).textContent = "";
  preview.hidden = false;
  preview.focus();
});

onSubmit(preview, async () => {
  const { name, ticker } = await api("POST", "/proposals", { phrase: previewed });
  const notice = make("p", { className: "notice", tabIndex: -1 }, `“${name}” joins the market as $${ticker} at the next settlement.`);
  one("#proposed").replaceChildren(notice);
  form.hidden = preview.hidden = true;
  notice.focus();
});
