// The portfolio: news, totals, a chart of worth, positions, profit and orders.

import "./account.js";
import "./chart.js";
import { api, handle } from "./api.js";
import { make, on, onPress, one, toast } from "./dom.js";
import { STARTING_CASH, figure, foresightOf, gain, moment } from "./format.js";
import { postForFragment } from "./fragments.js";
import { showNews } from "./news.js";
import { describe } from "./order-view.js";
import { saveFile } from "./save-file.js";

const cell = (...content) => make("td", {}, ...content);
const heading = (...content) => make("th", { scope: "row" }, ...content);
let olderOrders;
let pressed; // the button last pressed in a table, and that table's heading

/** The tables are drawn afresh after a trade, without the button that had the focus. */
function restoreFocus() {
  const active = document.activeElement;
  if (!pressed || (active !== document.body && active.checkVisibility())) return;
  (one(`#positions [data-ticker="${pressed.ticker}"]`) ?? pressed.heading).focus({ preventScroll: true });
}

function showTotals(me, history) {
  const invested = me.positions.reduce((sum, position) => sum + Number(position.value), 0);
  const totals = [
    ["Worth", figure(me.worth)],
    ["Profit", gain(me.worth - STARTING_CASH)],
    ["Free cash", figure(me.cash)],
    ["In positions", figure(invested)],
    me.reserved > 0 && ["Held for orders", figure(me.reserved)],
    history.length && ["Foresight", foresightOf(history.at(-1).foresight)],
  ];
  one("#totals").replaceChildren(...totals.filter(Boolean).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
}

function positionRow({ ticker, name, shares, price, cost, value, profit, index, collateral, ends_at: end, near_end: near }) {
  const [side, verb] = shares < 0 ? ["cover", "Cover"] : ["sell", "Sell"];
  const word = make("a", { className: "word", href: `/words/${ticker}` }, make("span", {}, name), " ", make("span", { className: "ticker" }, `$${ticker}`));
  const terms = end && `Short${near ? ", near its end" : ""}. Collateral ${figure(collateral)}, lost at an index of ${figure(end)} (now ${figure(index)}).`;
  return make(
    "tr", {},
    heading(word, terms && make("small", { className: near ? "near-end" : "" }, terms)), cell(figure(shares, 0)),
    cell(figure(price)), cell(figure(cost)), cell(figure(value)), cell(gain(profit)),
    cell(make("button", { dataset: { ticker, side }, ariaLabel: `${verb} ${name}` }, verb)),
  );
}

function profitRow({ ticker, kind, shares, papers, hype, fees, profit }) {
  const count = figure(Math.abs(shares), 0);
  const what = { open: `${count} ${shares < 0 ? "short" : "held"}`, sold: `${count} sold`, covered: `${count} covered`, failed: `Short of ${count} failed` };
  const name = heading(make("a", { href: `/words/${ticker}` }, `$${ticker}`), make("small", {}, what[kind]));
  return make("tr", {}, name, ...[papers, hype, fees, profit].map((part) => cell(gain(part))));
}

function showProfit({ rows, earlier, profit }) {
  const sums = ["papers", "hype", "fees"].map((part) => rows.reduce((sum, row) => sum + Number(row[part]), 0));
  const older = Number(earlier) ? [make("tr", {}, heading("Earlier trades"), cell(), cell(), cell(), cell(gain(earlier)))] : [];
  const total = make("tr", { className: "sum" }, heading("In all"), ...[...sums, profit].map((sum) => cell(gain(sum))));
  one("#sources").hidden = !rows.length && !older.length;
  one("#profit tbody").replaceChildren(...rows.map(profitRow), ...older, total);
}

function orderRow(order) {
  const queued = order.status === "queued";
  const guard = queued && order.limit_price && `Guard: ${figure(order.limit_price)} a share`;
  const why = order.reason === "limit_exceeded" ? `It reopened past your guard of ${figure(order.limit_price)}, so nothing was traded.` : order.detail;
  const cancel = queued && make("button", { dataset: { cancel: order.id, once: "" }, ariaLabel: `Cancel: ${describe(order)}` }, "Cancel");
  return make(
    "tr", {},
    heading(describe(order), make("small", {}, why ?? guard)), cell(moment(order.placed)),
    cell(figure(order.average_price)), cell(figure(order.value)), cell(figure(order.fee)),
    cell(order.status[0].toUpperCase() + order.status.slice(1), " ", cancel),
  );
}

function addOrders({ orders, next }) {
  one("#orders tbody").append(...orders.map(orderRow));
  olderOrders = next;
  one("#older-orders").hidden = !next;
}

async function showChart(history) {
  const place = one("#worth-chart");
  place.hidden = history.length < 2;
  one("#no-chart").hidden = !place.hidden;
  if (place.hidden) return;
  const worth = Object.fromEntries(history.map((mark) => [mark.day, mark.worth]));
  const drawn = ({ fragment }) => one(".chart", fragment);
  const failed = ({ message }) => make("p", { className: "note" }, `The chart did not load. ${message}`);
  place.replaceChildren(await postForFragment("/portfolio/chart", { worth }).then(drawn, failed));
}

async function show() {
  if (!handle()) return;
  one("#handle").textContent = handle();
  one("#own-calls").href = `/players/${handle()}`;
  try {
    const paths = ["/me", "/me/history", "/orders", "/me/news", "/me/profit"];
    const [me, { history }, orders, news, profit] = await Promise.all(paths.map((path) => api("GET", path)));
    one("#loading").hidden = true;
    one("#holdings").hidden = false;
    one("#suspended").hidden = !me.suspended;
    showNews(news);
    showTotals(me, history);
    showProfit(profit);
    one("#positions tbody").replaceChildren(...me.positions.map(positionRow));
    one("#orders tbody").replaceChildren();
    addOrders(orders);
    restoreFocus();
    showChart(history);
  } catch (error) {
    one("#loading").hidden = false;
    one("#loading").replaceChildren(`${error.message} `, make("button", { onclick: show }, "Try again"));
  }
}

on("click", ".figures button", (button) => (pressed = { ticker: button.dataset.ticker, heading: one("h2", button.closest("section")) }));
one("#ticket").addEventListener("close", restoreFocus);

on("click", "[data-cancel]", async (button) => {
  button.disabled = true;
  toast(await api("DELETE", `/orders/${button.dataset.cancel}`).then(() => "Cancelled. What it held is free again.", (error) => error.message));
  show();
});

onPress("#older-orders", async () => addOrders(await api("GET", `/orders?cursor=${olderOrders}`)));

/** Fetched here, so that a refusal is a sentence on this page. A long history comes in parts, each with a header row. */
async function downloadTrades() {
  const read = async (reply) => ({ text: await reply.text(), next: reply.headers.get("Link")?.match(/\?[^>]+/)?.[0] });
  const parts = [];
  for (let query = ""; query !== undefined; ) {
    const { text, next } = await api("GET", `/me/trades.csv${query}`, null, null, read);
    parts.push(parts.length ? text.slice(text.indexOf("\n") + 1) : text);
    query = next;
  }
  saveFile("trades.csv", "text/csv", parts);
}

on("click", "#trades-csv", (_, event) => {
  event.preventDefault();
  downloadTrades().catch((error) => toast(error.message));
});

for (const change of ["session", "traded", "reopened"]) document.addEventListener(change, show);
show();
