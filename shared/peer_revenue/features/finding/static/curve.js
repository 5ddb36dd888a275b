// Curves are drawn on the server. This redraws one when a choice changes, and brings one to a word's page.

import "./chart.js";
import { make, on, one, withParameter } from "./dom.js";
import { fetchPage } from "./fragments.js";

on("change", ".chart-form select", ({ form }) => form.elements.q.value && form.requestSubmit());

const form = one(".word-curve");
const place = one("#word-curve");

async function showCurve() {
  const category = form.elements.category.value;
  const address = `/curve?${new URLSearchParams(new FormData(form))}`;
  const page = await fetchPage(address);
  if (category !== form.elements.category.value) return;
  const figure = one("figure.curve", page);
  const trouble = one("[role=alert], .empty p", page)?.textContent ?? "The curve did not load. Try again.";
  figure?.classList.remove("large");
  figure?.querySelector(".key").remove();
  figure?.querySelector("figcaption").append(make("a", { href: address }, "Compare and export"));
  const warning = figure && one("#still-fetching", page);
  place.replaceChildren(...[warning, figure ?? make("p", { className: "notice" }, trouble)].filter(Boolean));
  history.replaceState(null, "", withParameter(location, "category", category));
}

if (form) {
  form.addEventListener("change", showCurve);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    showCurve();
  });
  if (place.matches(".asked")) showCurve();
}
