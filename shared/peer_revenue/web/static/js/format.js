// Figures, times and text, written as the server's templates write them.

import { counted, make } from "./dom.js";

export const STARTING_CASH = 10_000;

export function figure(value, places = 2) {
  if (value === null) return "–";
  const options = { minimumFractionDigits: places, maximumFractionDigits: places, signDisplay: "negative" };
  return Number(value).toLocaleString("en", options).replace("-", "−");
}

/** A gain or a loss, signed and coloured. */
export function gain(value, places = 2, unit = "") {
  const shown = Number(Number(value).toFixed(places));
  const className = shown > 0 ? "up" : shown < 0 ? "down" : "flat";
  return make("span", { className }, (shown > 0 ? "+" : "") + figure(shown, places) + unit);
}

/** A Foresight as the API gives it, with a half rounded away from zero as the server's pages do. */
export const foresightOf = (share) => gain((Math.sign(share) * Math.round(Math.round(Math.abs(share) * 10_000) / 10)) / 10, 1, "%");

export function change(before, after) {
  if (Number(before)) return gain(100 * (after / before - 1), 1, "%");
  return before !== null && after > 0 ? make("span", { className: "up" }, "from 0") : "";
}

export const shares = (count) => counted(count, "share");
export const moment = (time) => new Date(time).toLocaleString([], { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

/** For comparing what is typed with what is shown. Case, accents, apostrophes and dashes do not count: keyboards differ in them. */
export const fold = (text) => text.replace(/['‘’ʼ`´]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s\p{Pd}]+/gu, " ").trim();
