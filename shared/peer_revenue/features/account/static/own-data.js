// Downloads all that is a player's as one file. The API gives it in parts.

import { api } from "./api.js";
import { onPress } from "./dom.js";
import { saveFile } from "./save-file.js";

onPress("#download-data", async () => {
  const everything = {};
  for (let cursor = ""; cursor !== null; ) {
    const { records, next } = await api("GET", `/me/data?cursor=${encodeURIComponent(cursor)}`);
    for (const { name, data } of records) everything[name] = data;
    cursor = next;
  }
  saveFile("peer-revenue.json", "application/json", [JSON.stringify(everything, null, 1)]);
});
