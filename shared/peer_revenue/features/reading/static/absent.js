// The page of a paper that is not kept here.

import { on, sleep } from "./dom.js";
import { fetchPapers } from "./paper-requests.js";

const WAITING = "Asking arXiv. It can take a few minutes, and goes on if you leave. This page opens the paper when it comes.";

on("click", "[data-fetch]", async (button) => {
  const say = (text) => (document.getElementById("fetching").textContent = text);
  button.disabled = true;
  try {
    const [{ id, state }] = await fetchPapers([button.dataset.fetch], () => say(WAITING));
    if (state !== "held") return say(`arXiv has no paper ${id}. Check the number. A paper announced tonight can be fetched after midnight in New York.`);
    // A CDN keeps a 404 for some seconds.
    for (let tries = 0; tries < 10 && !(await fetch(location.href, { method: "HEAD", cache: "no-store" })).ok; tries++) {
      await sleep(2000);
    }
    location.reload();
  } catch (error) {
    say(error.message);
  } finally {
    button.disabled = false;
  }
});
