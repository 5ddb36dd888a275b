// What the ticket says about an order, before and after it is placed. Every figure comes from the server.

import { figure, shares } from "./format.js";

export const VERBS = { buy: "Buy", sell: "Sell", short: "Short", cover: "Cover" };
const DONE = { buy: "Bought", sell: "Sold", short: "Shorted", cover: "Covered" };
const BETS = {
  buy: "A bet that more papers will use this word.",
  short: "A bet that the word will fade. You lose your stake if its index about doubles.",
};

/** Until an order by amount fills, its shares are only an estimate. */
export function describe({ side, shares: count, amount, ticker, status }, verbs = VERBS) {
  if (amount && status !== "filled") return `${verbs[side]} $${ticker} for up to ${figure(amount)}`;
  return `${verbs[side]} ${figure(count, 0)} $${ticker}`;
}

/** Rows of [label, credits]. The last is the total. */
export function bill({ side, shares: count, average_price: price, value, fee, margin, collateral, cash_change: cash }) {
  const total = cash < 0 ? ["From your cash", -cash] : ["Back to your cash", cash];
  const traded = `${shares(count)} at ${figure(price)}`;
  const rows = {
    buy: [[traded, value], ["Fee", fee], ["You pay", -cash]],
    sell: [[traded, value], ["Fee", -fee], ["You receive", cash]],
    short: [[`${traded}, locked`, value], ["Your own stake, locked", margin], ["Fee", fee], total],
    cover: [["Unlocked from the short", -collateral], [traded, -value], ["Fee", -fee], total],
  };
  return rows[side].map(([label, amount]) => [label, figure(amount)]);
}

function fillsIf({ side, amount }) {
  if (amount) return `the price is then within your guard, with as many shares as ${figure(amount)} credits pay for`;
  return `the price is then within your guard${side === "sell" ? "" : " and you have the cash"}`;
}

export function advice(order) {
  const waits = order.market === "closed" && `The market is closed, so this is an estimate. The order waits for the new listing, and fills if ${fillsIf(order)}.`;
  return [BETS[order.side], waits].filter(Boolean).join(" ");
}

export function holding({ shares: held }) {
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
