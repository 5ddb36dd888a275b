// Curves are drawn on the server. This redraws one when a choice changes, and brings one to a word's page.

import "./chart.js";
import "./copy.js";
import { make, on, one } from "./dom.js";

on("change", ".chart-form select", ({ form }) => form.elements.q.value && form.requestSubmit());

const form = one(".word-curve");
const place = one("#word-curve");

async function showCurve() {
  const category = form.elements.category.value;
  const address = `/curve?${new URLSearchParams(new FormData(form))}`;
  const page = await fetch(address)
    .then(async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html"))
    .catch(() => new Document());
  if (category !== form.elements.category.value) return;
  const figure = one("figure.curve", page);
  const trouble = one("[role=alert], .empty p", page)?.textContent ?? "The curve did not load. Try again.";
  figure?.classList.remove("large");
  figure?.querySelector(".key").remove();
  figure?.querySelector("figcaption").append(make("a", { href: address }, "Compare and export"));
  const warning = figure && one("#still-fetching", page);
  place.replaceChildren(...[warning, figure ?? make("p", { className: "notice" }, trouble)].filter(Boolean));
  const here = new URL(location);
  if (category) here.searchParams.set("category", category);
  else here.searchParams.delete("category");
  history.replaceState(null, "", here);
}

if (form) {
  form.addEventListener("change", showCurve);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    showCurve();
  });
  if (place.matches(".asked")) showCurve();
}
