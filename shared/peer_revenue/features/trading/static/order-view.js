// Draws the states of order-form.js, and reads what is typed in its fields.

import { account, hasEnded } from "./account-storage.js";
import { VERBS, advice, bill, describe, holding, outcome } from "./bill.js";
import { make, one, partsOf } from "./dom.js";
import { figure } from "./format.js";

const AMOUNTS = [100, 500, 2000];
const parts = partsOf(one("#ticket"));
export const { form } = parts;
export const fields = form.elements;
let options;

export const isClosing = () => ["sell", "cover"].includes(fields.side.value);
export const isReturning = () => !account() && "returning" in form.dataset;
export const setReturning = (returning) => form.toggleAttribute("data-returning", returning);

/** The order is by amount while that field has one. The shares beside it are then only what the amount pays for. */
export function chooseSize({ shares = "", amount = "" }) {
  fields.shares.value = shares;
  fields.amount.value = amount;
}

/** {shares} or {amount}. Throws if it is neither. */
export function readSize() {
  const [shares, amount] = [fields.shares, fields.amount].map(({ value }) => value.trim().replace(/[,\s](?=\d{3}\b)/g, "").replace(",", "."));
  if (/^(\d{1,12}(\.\d{0,2})?|\.\d\d?)$/.test(amount) && amount > 0) return { amount };
  if (amount) throw new Error("An amount is a number of credits, such as 250 or 99.50.");
  if (/^\d{1,9}$/.test(shares) && shares > 0) return { shares: Number(shares) };
  throw new Error(shares && "Shares come in whole numbers, from 1 to 999,999,999.");
}

/** What the player has in the word, and news of their earlier orders. */
export function showOptions(loaded, news = []) {
  options = loaded;
  const isKnown = options && account();
  const queued = isKnown && options.queued.length ? ` In the queue: ${options.queued.map((order) => describe(order)).join("; ")}.` : "";
  parts.position.textContent = isKnown ? `${holding(options)}, and have ${figure(options.cash)} credits free.${queued}` : "";
  parts.news.textContent = news.join(" ");
}

function showTerms() {
  for (const radio of fields.side) radio.disabled = !radio.checked && !options.sides.includes(radio.value);
  fields.amount.parentElement.hidden = isClosing();
  const preset = (label, size) => make("button", { type: "button", dataset: { size: JSON.stringify(size) } }, label);
  const free = Math.max(1, options.free_shares);
  const everything = account() && options.cash > 0 ? [preset("All", { amount: options.cash })] : [];
  const presets = isClosing()
    ? [preset("Half", { shares: Math.ceil(free / 2) }), preset("All", { shares: free })]
    : ["Credits", ...AMOUNTS.map((amount) => preset(figure(amount, 0), { amount })), ...everything];
  // Drawn again only if they differ, so that the one just pressed keeps the focus.
  if (make("p", {}, ...presets).innerHTML !== parts.presets.innerHTML) parts.presets.replaceChildren(...presets);
}

function showAdmission({ name }) {
  const returning = isReturning();
  parts.admission.hidden = parts.admission.disabled = !!account();
  parts.ended.hidden = !hasEnded();
  parts.welcome.parentElement.hidden = name === "signingIn";
  parts.welcome.textContent = returning ? "No account yet?" : `You start with ${figure(options.cash, 0)} credits of play money.`;
  parts.switch.textContent = returning ? "Sign up" : "Sign in instead";
  parts.switch.disabled = name === "placing";
  fields.password.autocomplete = returning ? "current-password" : "new-password";
}

function buttonLabel({ name, quote }) {
  const fixed = { pricing: "Getting the price…", placing: quote ? "Placing the order…" : "Signing in…", signingIn: "Sign in" }[name];
  if (fixed) return fixed;
  const order = name === "ready" ? describe({ ...quote, status: quote.market === "open" ? "filled" : "queued" }) : VERBS[fields.side.value];
  const label = quote?.market === "closed" ? `Queue: ${order}` : order;
  return account() ? label : `${isReturning() ? "Sign in" : "Sign up"} and ${label[0].toLowerCase()}${label.slice(1)}`;
}

function showBill({ name, quote, hint }) {
  // The last bill stays while the next is fetched, so that the form does not jump at every key.
  if (name === "pricing") return;
  parts.bill.hidden = !quote && name !== "blocked";
  parts.bill.replaceChildren(...(quote ? bill(quote) : []).flatMap(([label, amount]) => [make("dt", {}, label), make("dd", {}, amount)]));
  parts.advice.textContent = quote ? [hint, advice(quote)].filter(Boolean).join(" ") : "";
  if (fields.amount.value) fields.shares.value = quote?.shares ?? "";
}

function moveFocus({ name, isFirst, isRetry }) {
  if (name === "done") parts.receipt.focus();
  else if (name === "unavailable") parts.retry.focus();
  // On a phone, focus would raise a keyboard over the price.
  else if (form.hidden || matchMedia("(pointer: coarse)").matches) return;
  else if (name === "signingIn") fields.handle.focus();
  else if (isFirst || isRetry) {
    const field = isRetry && fields.amount.value ? fields.amount : fields.shares;
    field.focus();
    field.select();
  }
}

export function show(state) {
  const { name, problem = "", order, quote, isFirst, isRetry } = state;
  const awaitsFirstPrice = name === "pricing" && (isFirst || isRetry);
  form.hidden = awaitsFirstPrice || !["signingIn", "pricing", "blocked", "ready", "placing"].includes(name);
  parts.waiting.hidden = name !== "loading" && !awaitsFirstPrice;
  parts.problem.textContent = problem;
  parts.retry.hidden = name !== "unavailable";
  parts.receipt.hidden = name !== "done";
  parts.outcome.textContent = order ? outcome(order) : "";
  if (!form.hidden) {
    parts.terms.hidden = name === "signingIn" || (name === "placing" && !quote);
    parts.terms.disabled = name === "signingIn" || name === "placing";
    parts.confirm.textContent = buttonLabel(state);
    parts.confirm.disabled = !["ready", "signingIn"].includes(name);
    showTerms();
    showAdmission(state);
    showBill(state);
  }
  moveFocus(state);
}

// Before the form hears of it: typing in one size empties the other.
fields.shares.addEventListener("input", () => (fields.amount.value = ""));
fields.amount.addEventListener("input", () => (fields.shares.value = ""));
