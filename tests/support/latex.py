"""Compiles BibTeX entries with the real bibtex and pdflatex."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from peer_revenue.papers.paper import render_now
from peer_revenue.papers.updating import apply_entry

HAS_TEX = bool(shutil.which("pdflatex") and shutil.which("bibtex"))
NO_TEX = "pdflatex and bibtex are not on the PATH (Debian: texlive-latex-base)"
DOCUMENT = r"""\documentclass{article}
\usepackage[T1]{fontenc}\usepackage{amsmath,amssymb}
\tracinglostchars=3
\begin{document}\input{paper.bbl}\end{document}
"""


class Compiled(NamedTuple):
    # What the `abbrv` style prints, by key.
    printed: dict[str, str]
    errors: list[str]


def typeset_paper(entry):
    """The paper as the pipeline would store it, without a store."""
    paper = apply_entry(None, entry, counts=True)
    paper.rendering = render_now(paper.title, "", "", tuple(paper.authors))
    return paper


def compile_bibtex(text: str, folder: Path) -> Compiled:
    (folder / "paper.bib").write_text(text)
    (folder / "paper.tex").write_text(DOCUMENT)
    (folder / "paper.aux").write_text("\\citation{*}\n\\bibstyle{abbrv}\n\\bibdata{paper}\n")
    bibtex = _run(folder, "bibtex", "paper")
    # Draft mode sets every line, and needs only the fonts' measurements.
    latex = _run(folder, "pdflatex", "-draftmode", "-interaction=nonstopmode", "-no-shell-escape", "paper")
    errors = re.findall(r"^!.*(?:\n.*){0,5}|^.* invalid in math mode.*", latex.stdout, re.MULTILINE)
    errors += [run.stdout[-500:] for run in (bibtex, latex) if run.returncode]
    items = re.findall(
        r"\\bibitem\{(.*?)\}\n(.*?)\n\n", (folder / "paper.bbl").read_text(errors="replace"), re.DOTALL
    )
    return Compiled({key: " ".join(re.sub(r"(?<!\\)~", " ", item).split()) for key, item in items}, errors)


def _run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
