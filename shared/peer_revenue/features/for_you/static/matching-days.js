// "Only mine": puts the days that the server has filtered in place of the page's own.

import { all, announce, goTo, make, one, toast } from "./dom.js";
import { postForFragment } from "./fragments.js";
import { named } from "./matches.js";

const papers = one("[data-listing]");
const days = () => all(":scope > :is(section, .pager, #unmatched)", papers);
// The page's own days and pager, while others stand in their place.
let everything;
let filteredBy = null;

export async function filter(isOn) {
  const lists = isOn ? JSON.stringify(named()) : null;
  if (lists === filteredBy) return;
  filteredBy = lists;
  everything ??= days();
  let shown = everything;
  papers.ariaBusy = "true";
  try {
    if (isOn) shown = await matchingDays();
  } catch (error) {
    toast(`“Only mine” is off for this page. ${error.message}`);
    one("#only-mine").checked = false;
  }
  if (lists !== filteredBy) return;
  const hadFocus = document.activeElement.closest(".paper");
  for (const element of days()) element.remove();
  papers.append(...shown);
  papers.classList.remove("filtering");
  papers.ariaBusy = null;
  announce("papers");
  if (hadFocus && one(".paper", papers)) goTo(one(".paper", papers));
}

async function matchingDays() {
  const address = new URL(location);
  const [day, cursor] = ["day", "cursor"].map((name) => address.searchParams.get(name) ?? "");
  const { fragment, next } = await postForFragment("/recommendations/mine", { ...named(), watch: papers.dataset.names, day, cursor });
  const found = [...fragment.children];
  for (const section of found) {
    const replacements = everything.map((own) => own.dataset.day === section.dataset.day && one(".replacements", own)).find(Boolean);
    if (replacements) one(".day h2", section).after(replacements.cloneNode(true));
  }
  address.searchParams.set("cursor", next);
  const onward = next ? make("a", { className: "button", rel: "next", href: address }, "Older papers") : "That is the oldest match kept here.";
  return [...found, make("nav", { className: "pager", ariaLabel: "Pages" }, onward)];
}
