// Asking the site to fetch papers from arXiv.

import { api } from "./api.js";
import { sleep } from "./dom.js";

const LONGEST_PAUSE = 15_000;

/** Resolves to each paper's `id` and `state`, once none is waiting. `onWaiting` hears them meanwhile. */
export async function fetchPapers(ids, onWaiting = () => {}) {
  let { papers } = await api("POST", "/me/paper-requests", { ids });
  for (let pause = 500; papers.some(({ state }) => state === "waiting"); pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    onWaiting(papers);
    await sleep(pause);
    ({ papers } = await api("GET", `/me/paper-requests?ids=${papers.map(({ id }) => id)}`));
  }
  return papers;
}
