"""Rewrites an author's formula as TeX that math-core accepts and Chromium draws well."""

import re
from functools import lru_cache

from peer_revenue.typeset import commands
from peer_revenue.typeset.control import read_inline
from peer_revenue.typeset.converter import (
    LONGEST_FORMULA,
    MOST_COMMANDS,
    Refused,
    balanced,
    is_maths_command,
    stands_alone,
)
from peer_revenue.typeset.pieces import OBJECT, Formula, Text, each, listed
from peer_revenue.typeset.science import NOTATIONS
from peer_revenue.typeset.source import Source

# A macro defined in a formula can double itself until memory runs out.
_DEFINITION = re.compile(r"[gex]?def|let|global|(?:re|provide)?(?:new)?command")
_TOKEN = re.compile(
    r"\\(?:[a-zA-Z]+|.|$)|[%#&$ΓΔΘΛΞΠΣΥΦΨΩ]|\.\.\.|:=|(?<![^\d])---?(?![^\d])|(?<=\d),(?=\d{3}(?!\d))"
    r"|(?<=[a-zA-Z]{2}) +(?=[a-zA-Z])|(?<=[a-zA-Z]) +(?=[a-zA-Z]{2})"
)
_PLAIN_NAME = re.compile(r"(?:[^\W_]|[ -]|\\,)+")
_ONE_TOKEN = re.compile(r" *(\\[a-zA-Z]+|\\.|[^{}])")
_ENVIRONMENTS = {
    **each("equation displaymath math", ""),
    **each("align flalign split eqnarray alignat alignedat", "aligned"),
    **each("gather multline", "gathered"),
    "smallmatrix": "matrix",
    "dcases": "cases",
}
_CHARACTERS = {
    "%": r"\%", "#": r"\#", "$": "", "...": r"\ldots ", ":=": r"\coloneqq ", ",": "{,}", "\\": "",
    **{letter: rf"\mathrm{{{letter}}}" for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"},
}  # fmt: skip
_TRANSPARENT = listed("ensuremath smash mathclap mathllap mathrlap llap rlap lefteqn vcenter hfill")
# Habits that MathJax forgives, or that Chromium draws badly, and what to write instead.
# Each is tried only on a formula that holds its first entry.
_RESPELLINGS = [
    (hint, re.compile(pattern), instead)
    for hint, pattern, instead in (
        ("_\\", r"_ *\\(rm|bf|it|sf|tt|cal)(?![a-zA-Z])", r"_\\math\1"),
        ("^\\", r"\^ *\\(rm|bf|it|sf|tt|cal)(?![a-zA-Z])", r"^\\math\1"),
        ("<", r"(\\(?:left|right|[bB]igg?[lr]?)) *<", r"\1\\langle "),
        (">", r"(\\(?:left|right|[bB]igg?[lr]?)) *>", r"\1\\rangle "),
        ("'", r"\^(?:\{('+)\}|('+))", r"\1\2"),
        ("\\prime", r"\^\{ *\\prime *\\prime *\}", "''"),
        ("\\sqrt(", r"\\sqrt\(([^()]*)\)", r"\\sqrt{\1}"),
        ("\\sqrt", r"\\sqrt *(?=\}|$)", r"\\text{√}"),
        # Physicists back a slash over a letter.
        ("\\not", r"\\not(?: *\\!){1,9} *", r"\\not "),
        ("\\\\", r"\\\\ ?\[-?[\d.]+ ?[a-z]{2}\]", r"\\\\"),
        ("mod", r"(?:\\! *){1,9}(?=\\p?mod)", ""),
        ("eqnarray", r"&([^&]{0,12})&", r"&\1 "),
        # Chromium does not stretch an arrow to its label.
        ("\\x", r"\\x(rightarrow|leftarrow|mapsto)(?= *\{)", r"\\labelled\1"),
    )
]
_TALL = re.compile(r"frac|binom|\\(?:sum|prod|i*int|big|sqrt|begin|over\b|atop|choose|middle|substack)")
_STRETCH = re.compile(r"\\(left|right)(?![a-zA-Z]) *(\.|\||\\\|)?")
_SIZING = re.compile(r"\\(?:left|right|middle)(?![a-zA-Z]) *\.?|\\(?:no)?limits|\\[bB]igg?[lrm]?(?![a-zA-Z])")
_SCRIPT = r"(?:\{[^{}]*\}|\\[a-zA-Z]+|[^{}\\])"
_DOUBLE_SCRIPT = re.compile(rf"(([_^]) *{_SCRIPT} *(?:[_^]{_SCRIPT})??)(?=\2|')")
_NEGATED = re.compile(r"\\not(?![a-zA-Z]) *(\\[a-zA-Z]+|\{(?:[^{}]|\{[^{}]*\})*\}|\w)")
_EMPTY_SCRIPT = re.compile(r"(?<!\\)([_^]) *(?=[_^}]|$)")


class Repair:
    """`tex` is the formula. Its words are set as running text is: \\text{U+FFFC 0} stands for `words[0]`."""

    def __init__(self, written: str) -> None:
        if len(written) > LONGEST_FORMULA:
            raise Refused
        self.words: list[list[Text]] = []
        self._is_table = "\\begin" in written
        self._has_tuples = "(" in written or "[" in written or "\\{" in written
        self._calls = 0
        whole = balanced(respelt(written))
        rewritten = self._rewrite(whole)
        self.tex = whole if rewritten == whole else balanced(rewritten)

    def _rewrite(self, tex: str) -> str:
        self._calls += 1
        if self._calls > MOST_COMMANDS // 2:
            raise Refused
        source = Source(tex)
        parts = []
        at = 0
        while token := _TOKEN.search(tex, at):
            parts.append(tex[at : token.start()])
            if token[0][0] == "\\" and token[0][1:]:
                part, at = self._command(source, token[0][1:], token.end())
                # The space after a command is not one between two words.
                at += tex.startswith(" ", at)
            else:
                part, at = self._character(token[0]), token.end()
            parts.append(part)
        return "".join(parts) + tex[at:]

    def _character(self, written: str) -> str:
        if written == "&":
            return "&" if self._is_table else r"\&"
        if written == "," and self._has_tuples:
            return ","
        if written[0] == "-":
            return self._text(written)
        return _CHARACTERS.get(written, "\\ ")

    def _command(self, source: Source, name: str, at: int) -> tuple[str, int]:
        if _is_ordinary(name):
            return f"\\{name} ", at
        if _DEFINITION.fullmatch(name):
            raise Refused
        if name in commands.LAYOUT or name in _TRANSPARENT:
            count = commands.LAYOUT.get(name, 0)
            return " ", _arguments(source, _past_option(source, at), count)[1] if count else at
        if name in ("begin", "end"):
            return _environment(source, name, at)
        if name.startswith("operatorname"):
            return self._operator(source, name, at)
        if name in NOTATIONS and source.text.startswith(("{", "["), at):
            count, spell = NOTATIONS[name]
            arguments, at = _arguments(source, _past_option(source, at), count)
            return "{" + self._rewrite(spell(*arguments)) + "}", at
        if _takes_text(source, name, at):
            note = source.text[at : _past_option(source, at)]
            (argument,), at = _arguments(source, at + len(note), 1)
            if name == "tag":
                return r"\qquad" + self._text(f"{note}({argument})"), at
            return self._text(f"\\{name}{note}{{{argument}}}"), at
        return self._symbol(name), at

    def _operator(self, source: Source, name: str, at: int) -> tuple[str, int]:
        """math-core's \\operatorname takes only plain letters."""
        starred = source.text.startswith("*", at)
        (argument,), at = _arguments(source, at + starred, 1)
        has_limits = starred or name.endswith("limits")
        if _PLAIN_NAME.fullmatch(argument) and not has_limits:
            return rf"\operatorname{{{argument}}}", at
        argument = self._rewrite(argument.replace("-", r"\text{-}"))
        return rf"\mathop{{\mathrm{{{argument}}}}}" + "\\nolimits " * (not has_limits), at

    def _symbol(self, name: str) -> str:
        if is_maths_command(name):
            return f"\\{name} "
        if name.startswith("up") and is_maths_command(name[2:]):
            return rf"\mathrm{{\{name[2:]}}}"
        if name == "qty" or name in commands.SWITCHES:
            return " "
        if commands.symbol(name) is not None or not name.isascii() or not name.isalpha():
            return self._text("\\" + name)
        return rf"\operatorname{{{name}}}"

    def _text(self, tex: str) -> str:
        parts = []
        words: list[Text] | None = None
        for piece in read_inline(tex):
            if isinstance(piece, Formula):
                parts.append("{" + self._rewrite(balanced(piece.tex)) + "}")
                words = None
            elif isinstance(piece, Text):
                if words is None:
                    parts.append(rf"\text{{{OBJECT}{len(self.words)}}}")
                    self.words.append(words := [])
                words.append(piece)
        return "{" + "".join(parts) + "}"


@lru_cache(maxsize=4096)
def _is_ordinary(name: str) -> bool:
    """Whether it is a symbol that math-core knows and that stands alone, as most commands are."""
    special = (commands.LAYOUT, _TRANSPARENT, commands.ACCENTS, commands.STYLES, NOTATIONS)
    return stands_alone(name) and not any(name in table for table in special)


def _takes_text(source: Source, name: str, at: int) -> bool:
    if name in commands.STYLES:
        return name != "underline"
    if name in commands.ACCENTS:
        return not name.isalpha() or (name in "cHuv" and source.text.startswith("{", at))
    return name in ("unicode", "tag", "ref", "eqref", "footnote") or bool(commands.CITATION.fullmatch(name))


def _past_option(source: Source, at: int) -> int:
    option = source.option(at, len(source.text))
    return option[1] + 1 if option else at


def _arguments(source: Source, at: int, count: int) -> tuple[list[str], int]:
    text = source.text
    arguments = []
    for _ in range(count):
        if group := source.group(at, len(text)):
            arguments.append(text[group[0] : group[1]])
            at = group[1] + 1
        elif token := _ONE_TOKEN.match(text, at):
            arguments.append(token[1])
            at = token.end()
        else:
            arguments.append("")
    return arguments, at


def _environment(source: Source, name: str, at: int) -> tuple[str, int]:
    """Equation numbers go: nothing in an abstract refers to them."""
    (written,), at = _arguments(source, at, 1)
    written = written.rstrip("*")
    if name == "begin" and written.endswith("at"):
        _, at = _arguments(source, at, 1)
    kind = _ENVIRONMENTS.get(written, written)
    if not re.fullmatch("[a-zA-Z]*", kind):
        raise Refused
    if name == "begin" and kind in ("array", "subarray"):
        (columns,), at = _arguments(source, _past_option(source, at), 1)
        return f"\\begin{{{kind}}}{{{re.sub('[^lcr|]', '', columns)}}}", at
    return f"\\{name}{{{kind}}}" if kind else " ", at


def respelt(tex: str) -> str:
    if "\\" not in tex and "'" not in tex:
        return tex
    for hint, pattern, instead in _RESPELLINGS:
        if hint in tex:
            tex = pattern.sub(instead, tex)
    # Chromium pads a stretchy bracket even at its smallest.
    return _STRETCH.sub(_unstretched, tex) if "\\left" in tex and not _TALL.search(tex) else tex


def loosened(tex: str) -> str:
    """`tex` without what TeX itself would reject: unpaired \\left, empty and double scripts, a stray \\not."""
    tex = _NEGATED.sub(r"\\cancel{\1}", _SIZING.sub(" ", tex))
    return _DOUBLE_SCRIPT.sub(r"\1{}", _EMPTY_SCRIPT.sub(r"\1{}", tex))


def _unstretched(fence: re.Match[str]) -> str:
    bar = {"|": "vert", "\\|": "Vert"}.get(fence[2])
    return f"\\{fence[1][0]}{bar} " if bar else " "
