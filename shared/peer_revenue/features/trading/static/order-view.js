// Draws the states of the ticket's form, and reads what is typed in its fields.

import { make, onPress, one, partsOf } from "./dom.js";
import { figure, shares } from "./format.js";
import { account, hasEnded } from "./storage.js";

// What the ticket says about an order, before and after it is placed. Every figure comes from the server.
const VERBS = { buy: "Buy", sell: "Sell", short: "Short", cover: "Cover" };
const DONE = { buy: "Bought", sell: "Sold", short: "Shorted", cover: "Covered" };
const BETS = {
  buy: () => "A bet that more papers will use this word.",
  short: ({ value, average_price: price }) => `A bet that the word will fade. The sale, at ${figure(price)} a share, brings ${figure(value)}, which is locked too and is not yours. Covering returns your stake, plus any fall or less any rise. You lose it if the index about doubles.`,
};

/** Until an order by amount fills, its shares are only an estimate. */
export function describe({ side, shares: count, amount, ticker, status }, verbs = VERBS) {
  if (amount && status !== "filled") return `${verbs[side]} $${ticker} for up to ${figure(amount)}`;
  return `${verbs[side]} ${figure(count, 0)} $${ticker}`;
}

/** Rows of [label, credits]. The last is the sum of the others. */
function bill({ side, shares: count, average_price: price, value, fee, margin, collateral, cash_change: cash, amount }) {
  const traded = `${amount ? "About " : ""}${shares(count)} at ${figure(price)}`;
  const rows = {
    buy: [[traded, value], ["Fee", fee], ["You pay", -cash]],
    sell: [[traded, value], ["Fee", -fee], ["You receive", cash]],
    short: [["Your stake, locked until you cover", margin], ["Fee", fee], ["From your cash", -cash]],
    cover: [["Unlocked from the short", -collateral], [traded, -value], ["Fee", -fee], [cash < 0 ? "From your cash" : "Back to your cash", cash]],
  };
  return rows[side].map(([label, credits]) => [label, figure(credits)]);
}

function fillsIf({ side, amount }) {
  if (amount) return `the price is then within your guard, with as many shares as ${figure(amount)} credits pay for`;
  return `the price is then within your guard${side === "sell" ? "" : " and you have the cash"}`;
}

function advice(order) {
  const waits = order.market === "closed" && `The market is closed, so this is an estimate. The order waits for the new listing, and fills if ${fillsIf(order)}.`;
  const fixed = order.amount && "The limit is fixed, and the shares are an estimate.";
  return [BETS[order.side]?.(order), waits || fixed].filter(Boolean).join(" ");
}

function holding({ shares: held }) {
  return held ? `You ${held < 0 ? "are short" : "hold"} ${shares(Math.abs(held))}` : "You hold none";
}

/** A refusal in the ticket's words, given what the player can order in the word. */
export function explain({ code, figures, detail }, options) {
  const reserved = Math.abs(options.shares) - options.free_shares;
  if (code === "limit_exceeded") return "The price moved past your guard, so nothing was traded. This is the new cost.";
  if (code === "insufficient_shares") return `${holding(options)}${reserved ? `, with ${figure(reserved, 0)} already in queued orders` : ""}.`;
  if (code !== "insufficient_cash" || !figures.free) return detail;
  const credits = `${figure(figures.free)} credits`;
  return figures.affordable ? `You can afford ${shares(figures.affordable)} with your ${credits}.` : `You have only ${credits} free.`;
}

/** `order` is null if it never arrived. */
export function outcome(order) {
  if (!order) return "Your order did not reach the market, and nothing was traded.";
  if (order.status === "queued") return `Queued: ${describe(order)}. It fills when the market reopens, if ${fillsIf(order)}. Until then you can cancel it in your portfolio.`;
  if (order.status !== "filled") return `${describe(order)}: the order was ${order.status}. ${order.detail ?? ""}`;
  return `${describe(order, DONE)} at ${figure(order.average_price)}: ${figure(order.value)} credits, and a fee of ${figure(order.fee)}.`;
}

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
  offerCall(isKnown && options.shares);
}

/** `held` is negative for a short. */
function offerCall(held) {
  parts.call.hidden = !held;
  if (!held) return;
  const claim = `$${options.ticker} will ${held > 0 ? "rise" : "fall"}`;
  Object.assign(parts.call.dataset, { call: options.ticker, direction: held > 0 ? "up" : "down", claim });
  parts.call.textContent = `Say in public: ${claim}`;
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
  const order = name === "ready" ? describe(quote) : VERBS[fields.side.value];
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
  (order ? parts.outcome : parts.retry).after(parts.call);
  // With the receipt, so that nothing moves when the position has been read again.
  if (order?.status === "filled") offerCall(options.shares + (["buy", "cover"].includes(order.side) ? order.shares : -order.shares));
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

onPress("#ticket [data-call]", async ({ dataset }) => (await import("./call.js")).openCall(dataset));

// Before the form hears of it: typing in one size empties the other.
fields.shares.addEventListener("input", () => (fields.amount.value = ""));
fields.amount.addEventListener("input", () => (fields.shares.value = ""));
