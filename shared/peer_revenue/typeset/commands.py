"""What the commands of running text do. Accents and symbols come from pylatexenc's tables."""

import re
import unicodedata
from functools import cache, lru_cache

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

from peer_revenue.typeset.pieces import each
from peer_revenue.typeset.source import printable

CODE = "code"
SMALL_CAPITALS = 'span class="sc"'

# The tag that each puts around its argument; "" leaves the argument as it is.
STYLES = {
    **each("emph textit textsl", "em"),
    **each("textbf", "strong"),
    **each("texttt code path", CODE),
    **each("textsc", SMALL_CAPITALS),
    **each("textsf", 'span class="sf"'),
    **each("underline uline ul", "u"),
    **each("sout", "s"),
    **each("textsuperscript", "sup"),
    **each("textsubscript", "sub"),
    **each("text textrm textup textmd textnormal mbox hbox fbox makebox", ""),
}

# The tag that each puts around the rest of its group.
SWITCHES = {
    **each("it em sl itshape slshape", "em"),
    **each("bf bfseries", "strong"),
    **each("tt ttfamily", CODE),
    **each("sc scshape", SMALL_CAPITALS),
    **each("sf sffamily", 'span class="sf"'),
    **each("rm rmfamily upshape mdseries normalfont", ""),
}

# Layout that has no meaning on a web page, with the number of arguments that go with it.
LAYOUT = {
    **each(
        "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge noindent indent centering "
        "relax protect xspace unskip nobreak allowbreak smallskip medskip bigskip boldmath unboldmath strut "
        "nonumber notag selectfont sloppy maketitle footnotemark qedhere string",
        0,
    ),
    **each("label vspace color textcolor colorbox hypersetup raisebox scalebox fontfamily hyperlink", 1),
    "fontsize": 2,
}

# What each puts before and after its argument.
BRACKETS = {
    **each("footnote thanks footnotetext", (" (", ")")),
    **each("enquote say", ("“", "”")),
    "eqref": ("(", ")"),
    "keywords": ("Keywords: ", ""),
}

CITATION = re.compile(r"(?:paren|text|auto|foot|online)?[cC]ite[a-z]{0,7}")
LISTS = {"itemize": "ul", "description": "ul", "enumerate": "ol"}
EQUATIONS = re.compile(
    r"(?:equation|displaymath|math|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|split"
    r"|cases|array|[pbBvV]?matrix)\*?"
)
# Where the library has no entry, or one that reads badly on a page.
_OWN = {
    "%": "%", " ": " ", "\n": " ", ",": "\u202f", ";": " ", ":": " ", ">": " ", "!": "", "/": "", "@": "",
    "-": "", "*": "*", "|": "‖", "[": "[", "]": "]", "(": "(", ")": ")", "+": "+", "<": "<",
    "quad": " ", "qquad": " ", "space": " ", "enspace": " ", "hfill": " ", "thinspace": "\u202f",
    "nobreakspace": "\u00a0", "newline": " ", "linebreak": " ", "slash": "/", "hyp": "-",
    "LaTeX": "LaTeX", "TeX": "TeX", "S": "§", "P": "¶", "copyright": "©", "pounds": "£", "euro": "€",
    "textless": "<", "textgreater": ">", "lt": "<", "gt": ">", "textbar": "|", "textunderscore": "_",
    "textasciicircum": "^", "textquotesingle": "'", "textdollar": "$", "textperiodcentered": "·",
    "prime": "′", "ddag": "‡", "checkmark": "✓", "percent": "%", "permil": "‰", "celsius": "°C",
    "deg": "°", "degr": "°", "degree": "°", "arcdeg": "°", "arcsec": "″", "arcmin": "′",
    "farcs": ".″", "farcm": ".′", "fdg": ".°", "angstrom": "Å", "Angstrom": "Å", "micron": "μm",
    "eg": "e.g.", "ie": "i.e.", "etal": "et al.", "etc": "etc.", "vs": "vs.", "cf": "cf.", "wrt": "w.r.t.",
    "iid": "i.i.d.", "aka": "a.k.a.", "today": "today",
}  # fmt: skip
ACCENTS = frozenset("'`\"^~=.cHkbdruv")


def character(code: str) -> str | None:
    """The character that \\unicode{x2013} or \\unicode{8211} names."""
    match = re.fullmatch(r" *(?:0?[xX]([0-9a-fA-F]{1,5})|([0-9]{1,6})) *", code)
    if not match:
        return None
    text = printable(chr(int(match[1], 16) if match[1] else int(match[2])))
    return " " if text == "\n" else text


@cache
def _library() -> dict[str, str]:
    specs = get_default_latex_context_db().iter_macro_specs()
    table = {spec.macroname: spec.simplify_repl for spec in specs}
    return {
        name: text
        for name, text in table.items()
        if isinstance(text, str) and text.strip() and "%" not in text and (len(text) == 1 or text.isalpha())
    }


def symbol(name: str) -> str | None:
    return _OWN[name] if name in _OWN else _library().get(name)


@lru_cache(maxsize=1024)
def accented(accent: str, letter: str) -> str:
    mark = unicodedata.normalize("NFD", LatexNodes2Text().latex_to_text(f"\\{accent}{{a}}"))[1:]
    return unicodedata.normalize("NFC", letter + mark)
