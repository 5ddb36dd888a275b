// Downloads all that is a player's as one file. The API gives it in parts.

import { api } from "./api.js";
import { on, toast } from "./dom.js";
import { saveFile } from "./save-file.js";

async function download() {
  const everything = {};
  for (let cursor = ""; cursor !== null; ) {
    const { records, next } = await api("GET", `/me/data?cursor=${encodeURIComponent(cursor)}`);
    for (const { name, data } of records) everything[name] = data;
    cursor = next;
  }
  saveFile("peer-revenue.json", "application/json", [JSON.stringify(everything, null, 1)]);
}

on("click", "#download-data", async (button) => {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  await download().catch((error) => toast(error.message));
  button.ariaBusy = null;
});
