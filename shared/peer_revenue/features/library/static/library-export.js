// Saves papers as a file. The server writes it a piece at a time, so that its size has no limit.

import { api } from "./api.js";
import { notify } from "./notices.js";
import { saveFile } from "./save-file.js";

const PIECE = { papers: 100, characters: 150_000 };
const FILES = { bibtex: ["bib", "text/plain"], csv: ["csv", "text/csv"], markdown: ["md", "text/markdown"] };

/** Takes the next piece off `papers`. */
function nextPiece(papers) {
  let characters = 0;
  const fitting = papers.slice(0, PIECE.papers).filter((paper) => (characters += JSON.stringify(paper).length) <= PIECE.characters);
  return papers.splice(0, fitting.length);
}

export async function download(button, papers, name) {
  if (button.ariaBusy) return;
  const [format, label, texts] = [button.dataset.export, button.textContent, []];
  const left = papers.map((paper) => (format === "bibtex" ? { id: paper.id, tags: paper.tags } : paper));
  button.ariaBusy = "true";
  try {
    while (left.length) {
      texts.push((await api("POST", "/library/exports", { format, papers: nextPiece(left), continued: texts.length > 0 })).text);
      button.textContent = `${label} ${Math.round(100 - (100 * left.length) / papers.length)}%`;
    }
    const [suffix, type] = FILES[format];
    saveFile(`${name}.${suffix}`, type, texts);
  } catch (error) {
    notify("export", `Nothing was exported. ${error.message}`);
  }
  button.textContent = label;
  button.ariaBusy = null;
}
