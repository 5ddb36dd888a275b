// What the ticket says about an order, before and after it is placed.

import { figure, shares } from "./format.js";

export const VERBS = { buy: "Buy", sell: "Sell", short: "Short", cover: "Cover" };
const DONE = { buy: "Bought", sell: "Sold", short: "Shorted", cover: "Covered" };
const cents = (credits) => Math.round(credits * 100);
const pays = (side) => side === "buy" || side === "cover";

export const describe = ({ side, shares: count, ticker }, verbs = VERBS) => `${verbs[side]} ${figure(count, 0)} $${ticker}`;

/** The worst average price that the guard allows: a little past the quote's, which is rounded. */
export function limitPrice(quote, guard) {
  const worst = (quote.value / quote.shares) * (pays(quote.side) ? 1 + guard : 1 - guard) * 10_000;
  return (Math.max(1, pays(quote.side) ? Math.floor(worst) + 1 : Math.ceil(worst) - 1) / 10_000).toFixed(4);
}

/** Rows of [label, credits]. The last is the total. */
export function bill(quote) {
  const [value, fee, margin] = [quote.value, quote.fee, quote.margin].map(cents);
  const traded = `${shares(quote.shares)} at ${figure(quote.average_price)}`;
  const rows = {
    buy: [[traded, value], ["Fee", fee], ["You pay", value + fee]],
    sell: [[traded, value], ["Fee", -fee], ["You receive", value - fee]],
    short: [[`${traded}, locked`, value], ["Your own stake, locked", margin], ["Fee", fee], ["From your cash", margin + fee]],
    cover: [[traded, value], ["Fee", fee], ["From what the short locked", value + fee]],
  };
  return rows[quote.side].map(([label, amount]) => [label, figure(amount / 100)]);
}

export function advice(quote) {
  if (quote.market === "closed") {
    return "The market is closed, so this is an estimate. The order waits for the new listing, and fills if the price is then within your guard.";
  }
  return quote.side === "short" ? "A bet that the word will fade. You lose your stake if its index about doubles." : "";
}

export function outcome(order) {
  if (order.status === "queued") return `Queued: ${describe(order)}. It fills when the market reopens, and you can cancel it in your portfolio until then.`;
  if (order.status !== "filled") return `The order was ${order.status}. ${order.detail ?? ""}`;
  return `${describe(order, DONE)} at ${figure(order.average_price)}: ${figure(order.value)} credits, and a fee of ${figure(order.fee)}.`;
}
