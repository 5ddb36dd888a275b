// Sends a proposal, and says what comes of it.

import { api } from "./api.js";
import { make, onSubmit, one } from "./dom.js";

const form = one("#proposal");

onSubmit(form, async ({ phrase }) => {
  const { name, ticker, forms } = await api("POST", "/proposals", { phrase });
  const text = `“${name}” joins the market as $${ticker} at the next settlement. It will count: ${forms.join(" · ")}.`;
  const notice = make("p", { className: "notice", tabIndex: -1 }, text);
  one("#proposed").replaceChildren(notice);
  form.hidden = true;
  notice.focus();
});
