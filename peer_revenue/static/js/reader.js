// A page of papers: its tools, and the reader's own lists in its address.

import "./keys.js";
import "./place.js";
import { all, on, one } from "./dom.js";
import { markInterests } from "./interests.js";
import "./interests-form.js";
import { edit, list } from "./preferences.js";
import { recall, remember } from "./storage.js";

function rememberedSwitch(name, apply) {
  const box = one(`#${name}`);
  box.checked = !!recall(name);
  box.addEventListener("change", () => {
    remember(name, box.checked);
    apply(box.checked);
  });
  if (box.checked) apply(true);
}

rememberedSwitch("open-all", (open) => all(".more").forEach((more) => (more.open = open)));
rememberedSwitch("only-mine", markInterests);
document.documentElement.classList.remove("arranging");

// A day picked from the calendar goes at once. One being typed passes through dates that were not meant.
const day = one(".day-picker [name=day]");
let typing = false;
day?.addEventListener("keydown", () => (typing = true));
day?.addEventListener("pointerdown", () => (typing = false));
day?.addEventListener("change", () => typing || day.form.requestSubmit());

const watched = one("[data-watch]")?.dataset.watch.split(",");
if (watched) {
  const isOwn = () => watched.every((name) => list("watch").includes(name));
  one("#adopt").classList.toggle("offered", !isOwn());
  on("click", "#adopt", (button) => {
    edit(...watched.map((name) => ["watch", name, true]));
    button.classList.remove("offered");
  });
  on("click", "[data-unwatch]", (link) => isOwn() && edit(["watch", link.dataset.unwatch, false]));
}

// The reader's own list keeps a bare address, so that a reload shows it as it is by then.
if (new URLSearchParams(location.search).get("ids") === list("reading_list").join() && !location.search.includes("from=")) {
  history.replaceState(null, "", location.pathname);
}
