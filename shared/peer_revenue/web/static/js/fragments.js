// Parts of a page that the server draws, for a script to put in place.

import { api } from "./api.js";

/** Only for the site's own HTML. */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html").body;

/** Resolves to a route's answer, with its `html` parsed as `fragment`. */
export async function postForFragment(path, body) {
  const answer = await api("POST", path, body);
  return { ...answer, fragment: parse(answer.html) };
}

/** Resolves to the body of a public page. One that does not come is empty, so that nothing is found in it. */
export const fetchPage = (address) =>
  fetch(address, { signal: AbortSignal.timeout(30_000) })
    .then((reply) => reply.text())
    .then(parse, () => parse(""));

/** For answers that may come out of order. Each call of the result takes a turn, and returns a test of whether it is still the last. */
export function turns() {
  let last = 0;
  return () => {
    const mine = ++last;
    return () => mine === last;
  };
}
