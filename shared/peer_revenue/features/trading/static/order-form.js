// The ticket's form, as a state machine. order-view.js draws each state, and the server supplies every rule and figure.
//
//   closed
//   loading      finding out about unanswered orders, and reading what can be ordered
//   unavailable  that failed, so no order is taken until it works
//   untradable   the word has no side to offer
//   signingIn    the side needs a position, and so an account
//   pricing      the form has changed, and its cost has not arrived
//   blocked      what the form shows cannot be ordered
//   ready        `quote` is the cost of exactly what the form shows
//   placing      signing in if need be, and sending the order
//   done         the receipt
//
// Whatever a state waits for is dropped if another has been entered meanwhile.

import { account, hasEnded } from "./account-storage.js";
import { api } from "./api.js";
import { explain, outcome } from "./bill.js";
import { on } from "./dom.js";
import { notify } from "./notices.js";
import { chooseSize, fields, form, isClosing, isReturning, readSize, setReturning, show, showOptions } from "./order-view.js";
import { findOutUnanswered, hasUnanswered, placeOrder } from "./orders.js";

const USUAL_AMOUNT = 500;
const TYPING_PAUSE = 150;
const UNANSWERED = "Your last order got no answer, so it may have been placed. No other is taken until that is known.";

let state = { name: "closed" };
let ticket; // { ticker, side, showWord }, and once loaded the server's `options`

/** Returns a test of whether the form is still in that state. */
function enter(name, details) {
  const entered = (state = { name, ...details });
  show(state);
  return () => state === entered;
}

const readOptions = ({ ticker }) => api("GET", `/quotes/${ticker}?mine=${!!account()}`);

/** Resolves to whether the ticket is still there. `news` of earlier orders stays above the form. */
async function load(news = []) {
  const isCurrent = enter("loading");
  try {
    news.push(...(await findOutUnanswered()).map((order) => (order ? `Your last order was placed. ${outcome(order)}` : outcome(order))));
    const [options] = await Promise.all([readOptions(ticket), ticket.showWord()]);
    if (isCurrent()) showOptions((ticket.options = options), news);
  } catch (error) {
    if (isCurrent()) enter("unavailable", { problem: [...news, hasUnanswered() && UNANSWERED, error.message].filter(Boolean).join(" ") });
  }
  if (state.name === "closed" && news.length) notify("order", news.join(" "));
  return isCurrent();
}

async function start() {
  if (!(await load())) return;
  const { sides, market, obstacle } = ticket.options;
  if (ticket.side && !account()) return enter("signingIn");
  if (!sides.length) return enter("untradable", { problem: `${obstacle.detail} You can still watch it.` });
  fields.side.value = sides.includes(ticket.side) ? ticket.side : sides[0];
  // A night's listing moves a price by more than other players do in a minute.
  fields.guard.value = market === "closed" ? "5" : "1";
  await priceUsualSize({ isFirst: true });
}

function priceUsualSize(details) {
  const { cash, free_shares: free } = ticket.options;
  // At least one share, so that with all of them in queued orders there is still a price to show, and a reason.
  chooseSize(isClosing() ? { shares: Math.max(1, free) } : { amount: Math.min(USUAL_AMOUNT, Number(cash) || USUAL_AMOUNT) });
  return price({ ...details, orOneShare: true });
}

/** `details` are passed on to the state that follows. */
async function price({ pause = 0, orOneShare, ...details } = {}) {
  const isCurrent = enter("pricing", details);
  if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
  if (!isCurrent()) return;
  try {
    const terms = { ticker: ticket.ticker, side: fields.side.value, ...readSize() };
    const quote = { ...(await api("POST", "/quotes", { ...terms, mine: !!account() })), amount: terms.amount };
    if (!isCurrent()) return;
    // Someone about to sign in has other cash than a newcomer's.
    if (quote.obstacle && !isReturning()) enter("blocked", { ...details, quote, problem: explain(quote.obstacle, ticket.options) });
    else enter("ready", { ...details, quote, terms });
  } catch (error) {
    if (!isCurrent()) return;
    if (!(orOneShare && error.code === "amount_too_small")) return enter("blocked", { ...details, problem: error.message });
    chooseSize({ shares: 1 });
    await price(details);
  }
}

async function signIn() {
  const { admit } = await import("./session.js");
  await admit(isReturning() ? "sessions" : "accounts", { handle: fields.handle.value, password: fields.password.value });
  fields.password.value = "";
}

/** After an order that did not go through. The side stays as it was chosen, even if it is no longer allowed. */
async function priceAgain(refusal, news) {
  if (await load(news)) await price({ isRetry: true, problem: refusal && explain({ ...refusal, detail: refusal.message }, ticket.options) });
}

async function submit() {
  const before = state;
  const { quote, terms } = before;
  const order = quote && { ...terms, limit_price: quote.limit_prices[fields.guard.value] };
  const isCurrent = enter("placing", { quote, isSigningIn: !account() });
  try {
    if (!account()) await signIn();
  } catch (error) {
    return isCurrent() ? enter(before.name, { quote, terms, problem: error.message }) : notify("order", error.message);
  }
  if (!isCurrent()) return order && notify("order", `You are signed in. You closed the ticket before your order in $${order.ticker} was sent, so nothing was traded.`);
  if (!order) return start();
  if (hasUnanswered()) return priceAgain();
  await place(order, enter("placing", { quote }));
}

/** If the ticket has moved on by the time of the answer, that goes in a notice. */
async function place(terms, isCurrent) {
  const tell = (text) => notify("order", text);
  try {
    const order = await placeOrder(terms);
    if (!isCurrent()) return tell(outcome(order));
    if (!order) return priceAgain(null, [outcome(order)]);
    const isStillDone = enter("done", { order });
    // The receipt stands whether or not the figures above it can be refreshed.
    Promise.all([readOptions(ticket), ticket.showWord()]).then(([options]) => isStillDone() && showOptions(options), () => {});
  } catch (error) {
    if (!isCurrent()) tell(error.code ? `Your order in $${terms.ticker} was not placed. ${error.message}` : UNANSWERED);
    else if (error.code) await priceAgain(error);
    else enter("unavailable", { problem: `${UNANSWERED} ${error.message}` });
  }
}

export function openForm(opened) {
  ticket = opened;
  form.reset();
  setReturning(hasEnded() || !!opened.side);
  showOptions(null);
  start();
}

export const closeForm = () => enter("closed");
export const isPlacing = () => state.name === "placing";

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (["ready", "signingIn"].includes(state.name)) submit();
});

form.addEventListener("input", ({ target }) => {
  if (target.name === "side") priceUsualSize();
  if (["shares", "amount"].includes(target.name)) price({ pause: TYPING_PAUSE });
});

// Enter cannot confirm a cost that has not been shown yet, so it fetches the cost and says so.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || state.name !== "pricing" || !["shares", "amount"].includes(event.target.name)) return;
  event.preventDefault();
  price({ hint: "This is the cost: press Enter again to confirm." });
});

on("click", "#ticket [data-size]", ({ dataset }) => {
  chooseSize(JSON.parse(dataset.size));
  price();
});

on("click", "#ticket [data-part=switch]", () => {
  setReturning(!isReturning());
  price();
  fields.handle.focus();
});

on("click", "#ticket [data-part=retry]", start);

// Unless the ticket itself is signing in, all that it shows was for someone else.
document.addEventListener("session", () => state.name !== "closed" && !state.isSigningIn && openForm(ticket));
