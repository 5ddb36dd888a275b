"""The only caller of math-core. It keeps back formulas that would overflow its stack or take exponential time."""

import re
from functools import lru_cache
from itertools import accumulate

from math_core import LatexError, LatexToMathML

from peer_revenue.typeset.macros import MACROS
from peer_revenue.typeset.source import BRACE

_CONVERTER = LatexToMathML(macros=MACROS, allow_unreliable_rendering=True, fancy_error=False)
# A little over arXiv's limit for a whole abstract.
LONGEST_FORMULA = 2000
# math-core recurses at every group and at many commands, and a stack overflow there kills the process.
DEEPEST_GROUP = 20
MOST_COMMANDS = 200
# Its time doubles with each bracket that a row opens and never closes: forty would take it hours.
MOST_OPEN_BRACKETS = 8
_FLAT = re.compile(r"(?:[^{}\\]++|\\.|\{(?:[^{}\\]++|\\.)*+\})*+")
_TOKEN = r"(?:\\[a-zA-Z]+|\\.|[^{}])"
_PLAIN = r"[a-zA-Z0-9\ ,.+\-/]"
# Only a pair with nothing but plain characters inside is sure to be closed: in `(x^)` the script takes the end.
_BRACKET = re.compile(
    rf"""\\(?:left|right|middle|[bB]igg?[rm]?)(?![a-zA-Z])\ *{_TOKEN} | [(\[]{_PLAIN}*[)\]]
    | (?P<fixed> \\(?:sqrt|cfrac|x[a-zA-Z]+)\ *\[(?!{_PLAIN}*\])
        | \\(?:mathopen|pm?od|[bB]ra|[kK]et|[bB]raket|ketbra|[sS]et|abs|norm|floor|ceil|expval)
          (?![a-zA-Z]|\ *(?:[a-zA-Z0-9]|\{{{_PLAIN}*\}})))
    | (?P<lone> (?:\\[bB]igg?l(?![a-zA-Z])\ *{_TOKEN} | \\\{{ | [(\[⌈⌊⌜⌞⎰❲⟅⟦⟨⟪⟬⟮⦃-⦗⧘⧚⧼]
        | \\(?:l(?:l?[aA]ng(?:le)?|[bB]race|brack|[vV]ert|ceil|floor|group|lbracket|moustache|l?paren[a-z]*)
            | [lu]lcorner)(?![a-zA-Z])) (?:\ *[-+])?)
    | \\.""",
    re.VERBOSE,
)


def convert(tex: str, display: bool) -> str:
    """math-core's own MathML. `tex` must have been through `balanced`."""
    try:
        return _CONVERTER.convert_with_local_state(bounded(tex), displaystyle=display)
    except BaseException as error:
        # A Rust panic is not an Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise Refused from error
        raise


def is_maths_command(name: str) -> bool:
    complaint = _complaint(name)
    return "Unknown command" not in complaint and "in math mode" not in complaint


def stands_alone(name: str) -> bool:
    return not _complaint(name)


def takes_argument(name: str) -> bool:
    return "Expected argument" in _complaint(name)


@lru_cache(maxsize=4096)
def _complaint(name: str) -> str:
    """math-core has no list of its commands to consult, so it is asked to convert one."""
    try:
        convert("\\" + name, False)
    except LatexError as error:
        return str(error)
    return ""


class Refused(Exception):
    """The formula is not safe to convert."""


def balanced(tex: str) -> str:
    """`tex` with the braces that it lacks, at either end."""
    if "{" not in tex and "}" not in tex:
        return tex
    if _FLAT.fullmatch(tex):
        return tex
    depths = [0, *accumulate((brace == "{") - (brace == "}") for brace in BRACE.findall(tex))]
    lowest = min(depths)
    if max(depths) - lowest > DEEPEST_GROUP:
        raise Refused
    return "{" * -lowest + tex + "}" * (depths[-1] - lowest)


def bounded(tex: str) -> str:
    """`tex` as it is safe to convert. If it has many brackets, each that can be is put in a row of its own."""
    if tex.isascii() and tex.count("(") + tex.count("[") + tex.count("\\") <= MOST_OPEN_BRACKETS:
        return tex
    if tex.count("\\") > MOST_COMMANDS:
        raise Refused
    kinds = [match.lastgroup for match in _BRACKET.finditer(tex)]
    if kinds.count("fixed") > MOST_OPEN_BRACKETS:
        raise Refused
    if kinds.count("fixed") + kinds.count("lone") > MOST_OPEN_BRACKETS:
        tex = _BRACKET.sub(lambda match: "{{}" + match[0] + "}" if match["lone"] else match[0], tex)
    return tex
