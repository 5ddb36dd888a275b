// Sends orders. Each is in the outbox from before it leaves until its fate is known, so no reload can lose track of one.

import { outbox, outboxName } from "./account-storage.js";
import { api, idempotencyKey } from "./api.js";
import { announce } from "./dom.js";
import { forget, remember } from "./storage.js";

let sending;

export const hasUnanswered = () => outbox("order").length > 0;

/** Resolves to the order, or to null if the key placed none. The server sees to it that it then never will. */
async function findOut(key, name) {
  const { order } = await api("POST", "/orders/checks", null, { "Idempotency-Key": key });
  forget(name);
  return order;
}

/** Resolves as `findOut` does. A failure with a `code` is a refusal; after any other, the order is unanswered. */
export function placeOrder(terms) {
  const key = idempotencyKey();
  const name = outboxName(["order", key]);
  remember(name, {});
  async function send() {
    const order = await api("POST", "/orders", terms, { "Idempotency-Key": key }).catch((error) => {
      if (!error.code) return findOut(key, name).catch(() => Promise.reject(error));
      forget(name);
      throw error;
    });
    forget(name);
    announce("traded");
    return order;
  }
  return (sending = send());
}

/** Waits for an order on its way, and resolves to what became of each that went unanswered. */
export async function findOutUnanswered() {
  await sending?.catch(() => {});
  const orders = await Promise.all(outbox("order").map(({ id: [, key], name }) => findOut(key, name)));
  if (orders.length) announce("traded");
  return orders;
}
