"""What the commands of running text do."""

import re

from peer_revenue.shared.typeset.source import printable


def _each(names: str, tag: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), tag)


CODE = "code"
SMALL_CAPITALS = 'span class="sc"'

# The tag that each puts around its argument; "" leaves the argument as it is.
STYLES = {
    **_each("emph textit textsl", "em"),
    **_each("textbf", "strong"),
    **_each("texttt code path", CODE),
    **_each("textsc", SMALL_CAPITALS),
    **_each("textsf", 'span class="sf"'),
    **_each("underline uline ul", "u"),
    **_each("sout", "s"),
    **_each("textsuperscript", "sup"),
    **_each("textsubscript", "sub"),
    **_each("text textrm textup textmd textnormal mbox hbox fbox makebox", ""),
}

# The tag that each puts around the rest of its group.
SWITCHES = {
    **_each("it em sl itshape slshape", "em"),
    **_each("bf bfseries", "strong"),
    **_each("tt ttfamily", CODE),
    **_each("sc scshape", SMALL_CAPITALS),
    **_each("sf sffamily", 'span class="sf"'),
    **_each("rm rmfamily upshape mdseries normalfont", ""),
}

# Layout that has no meaning on a web page, with the number of arguments that go with it.
LAYOUT = {
    **dict.fromkeys(
        "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge noindent indent centering "
        "relax protect xspace unskip nobreak allowbreak smallskip medskip bigskip boldmath unboldmath strut "
        "nonumber notag selectfont sloppy maketitle footnotemark qedhere".split(),
        0,
    ),
    **dict.fromkeys(
        "label vspace color textcolor colorbox hypersetup raisebox scalebox fontfamily hyperlink".split(), 1
    ),
    "fontsize": 2,
}

# What each puts before and after its argument.
BRACKETS = {
    **dict.fromkeys(("footnote", "thanks", "footnotetext"), (" (", ")")),
    **dict.fromkeys(("enquote", "say"), ("“", "”")),
    "eqref": ("(", ")"),
    "keywords": ("Keywords: ", ""),
}

CITATION = re.compile(r"(?:paren|text|auto|foot|online)?[cC]ite[a-z]{0,7}")
LISTS = {"itemize": "ul", "description": "ul", "enumerate": "ol"}
EQUATIONS = re.compile(
    r"(?:equation|displaymath|math|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|split"
    r"|cases|array|[pbBvV]?matrix)\*?"
)


def character(code: str) -> str | None:
    """The character that \\unicode{x2013} or \\unicode{8211} names."""
    match = re.fullmatch(r" *(?:0?[xX]([0-9a-fA-F]{1,5})|([0-9]{1,6})) *", code)
    if not match:
        return None
    text = printable(chr(int(match[1], 16) if match[1] else int(match[2])))
    return " " if text == "\n" else text
