// The morning mail's settings.

import { api, handle } from "./api.js";
import { on, onSubmit, one, toast } from "./dom.js";

const form = one("#digest");
const STATES = {
  off: () => "You get no mail.",
  unconfirmed: ({ email }) => `Open the link in the confirmation that is on its way to ${email}. An address is sent one a day at most, so look in your spam folder before asking again tomorrow.`,
  on: ({ email, every }) => `The mail goes to ${email} ${every === "day" ? "each weekday" : "on Fridays"}.`,
  stopped: ({ email }) => `Mail to ${email} bounced or was reported as spam, so it has stopped. Give another address.`,
};

function show(digest) {
  one("#mail-state").textContent = STATES[digest.state](digest);
  one("#follow-first").hidden = !digest.follows_nothing;
  form.elements.email.value = digest.email ?? "";
  form.elements.every.value = digest.every;
  one(".primary", form).textContent = digest.email ? "Save" : "Send me the mail";
  one("#stop-mail").hidden = !digest.email;
  form.hidden = false;
}

function load() {
  form.hidden = one("#follow-first").hidden = true;
  one("#mail-state").textContent = "Loading…";
  if (handle()) return api("GET", "/me/digest").then(show, (error) => (one("#mail-state").textContent = error.message));
}

onSubmit(form, async (wanted) => show(await api("PUT", "/me/digest", wanted)));

on("click", "#stop-mail", async () => {
  await api("DELETE", "/me/digest").then(load, (error) => toast(error.message));
  form.elements.email.focus();
});

document.addEventListener("session", load);
load();
