"""Running text and names as TeX. No character of the input can run as a command or unbalance a brace."""

import re
import unicodedata
from functools import lru_cache

_SPECIAL = re.compile(r"[^ -~][\u0300-\u036f]*|[a-zA-Z][\u0300-\u036f]+|[\\{}$&#%_^~\"]")
_LATIN_LETTER = re.compile(r"LATIN .*?(\w)\w*(?: WITH .*)?$")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
# Each character, followed by the name of its command.
_COMMANDS = r"""
##  $$  %%  &&  __  \textbackslash  {textbraceleft  }textbraceright  ^textasciicircum  ~textasciitilde
"textquotedbl  ßss  æae  ÆAE  œoe  ŒOE  øo  ØO  łl  ŁL  ıi  ȷj  ðdh  ÐDH  đdj  ĐDJ  þth  ÞTH  ŋng  ŊNG  åaa
ÅAA  §S  ¶P  £pounds  €texteuro  ©copyright  ®textregistered  ™texttrademark  °textdegree  †dag  ‡ddag
…ldots  «guillemotleft  »guillemotright  „quotedblbase  ¡textexclamdown  ¿textquestiondown  ‰textperthousand
"""
_WRITTEN = {
    **{entry[0]: f"{{\\{entry[1:]}}}" for entry in _COMMANDS.split()},
    "‘": "`", "’": "'", "ʼ": "'", "ʻ": "`", "´": "'", "“": "``", "”": "''", "–": "--", "—": "---", "‐": "-",
    "‑": "-", "′": "$'$", "″": "$''$", "ʾ": "'", "ʿ": "`", "ʹ": "'", "ə": "e", "Ə": "E",
}  # fmt: skip
# T1 has no horn and no hook above, so Vietnamese ư and ả lose theirs.
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0326": "c", "\u0327": "c",
    "\u0328": "k", "\u0331": "b",
}  # fmt: skip
_BELOW = frozenset("dckb")
# Likewise, those that LaTeX and amssymb can set in a formula.
_SYMBOL_COMMANDS = """
¬neg ±pm µmu ·cdot ×times ðeth ÷div ıimath ȷjmath ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon
ΦPhi ΨPsi ΩOmega αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi
πpi ρrho ςvarsigma σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ϑvartheta ϕphi ϖvarpi ϝdigamma ϰvarkappa
ϱvarrho ϵepsilon ϶backepsilon ‖Vert †dagger ‡ddagger •bullet …ldots ′prime ‵backprime ℏhbar ℑIm ℓell ℘wp
ℜRe ℧mho ℲFinv ℵaleph ℶbeth ℷgimel ℸdaleth ⅁Game ←leftarrow ↑uparrow →to ↓downarrow ↔leftrightarrow
↕updownarrow ↖nwarrow ↗nearrow ↘searrow ↙swarrow ↚nleftarrow ↛nrightarrow ↞twoheadleftarrow
↠twoheadrightarrow ↢leftarrowtail ↣rightarrowtail ↦mapsto ↩hookleftarrow ↪hookrightarrow ↫looparrowleft
↬looparrowright ↭leftrightsquigarrow ↮nleftrightarrow ↰Lsh ↱Rsh ↶curvearrowleft ↷curvearrowright
↺circlearrowleft ↻circlearrowright ↼leftharpoonup ↽leftharpoondown ↾upharpoonright ↿upharpoonleft
⇀rightharpoonup ⇁rightharpoondown ⇂downharpoonright ⇃downharpoonleft ⇄rightleftarrows ⇆leftrightarrows
⇇leftleftarrows ⇈upuparrows ⇉rightrightarrows ⇊downdownarrows ⇋leftrightharpoons ⇌rightleftharpoons
⇍nLeftarrow ⇎nLeftrightarrow ⇏nRightarrow ⇐Leftarrow ⇑Uparrow ⇒Rightarrow ⇓Downarrow ⇔Leftrightarrow
⇕Updownarrow ⇚Lleftarrow ⇛Rrightarrow ⇝rightsquigarrow ⇢dashrightarrow ∀forall ∁complement ∂partial
∃exists ∄nexists ∅emptyset ∆Delta ∇nabla ∈in ∉notin ∋ni ∏prod ∐coprod ∑sum ∓mp ∔dotplus ∖setminus ∗ast
∘circ ∙bullet √surd ∝propto ∞infty ∠angle ∡measuredangle ∢sphericalangle ∣mid ∤nmid ∥parallel ∦nparallel
∧wedge ∨vee ∩cap ∪cup ∫int ∬iint ∭iiint ∮oint ∴therefore ∵because ∶colon ∼sim ∽backsim ≀wr ≁nsim ≂eqsim
≃simeq ≅cong ≇ncong ≈approx ≊approxeq ≍asymp ≎Bumpeq ≏bumpeq ≐doteq ≑doteqdot ≒fallingdotseq ≓risingdotseq
≖eqcirc ≗circeq ≜triangleq ≠ne ≡equiv ≤le ≥ge ≦leqq ≧geqq ≨lneqq ≩gneqq ≪ll ≫gg ≬between ≮nless ≯ngtr
≰nleq ≱ngeq ≲lesssim ≳gtrsim ≶lessgtr ≷gtrless ≺prec ≻succ ≼preccurlyeq ≽succcurlyeq ≾precsim ≿succsim
⊀nprec ⊁nsucc ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊈nsubseteq ⊉nsupseteq ⊊subsetneq ⊋supsetneq ⊎uplus
⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⊓sqcap ⊔sqcup ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot
⊚circledcirc ⊛circledast ⊝circleddash ⊞boxplus ⊟boxminus ⊠boxtimes ⊡boxdot ⊢vdash ⊣dashv ⊤top ⊥bot ⊧models
⊨vDash ⊩Vdash ⊪Vvdash ⊬nvdash ⊭nvDash ⊮nVdash ⊯nVDash ⊲vartriangleleft ⊳vartriangleright ⊴trianglelefteq
⊵trianglerighteq ⊸multimap ⊺intercal ⊻veebar ⊼barwedge ⋀bigwedge ⋁bigvee ⋂bigcap ⋃bigcup ⋄diamond ⋅cdot
⋆star ⋇divideontimes ⋈bowtie ⋉ltimes ⋊rtimes ⋋leftthreetimes ⋌rightthreetimes ⋍backsimeq ⋎curlyvee
⋏curlywedge ⋐Subset ⋑Supset ⋒Cap ⋓Cup ⋔pitchfork ⋖lessdot ⋗gtrdot ⋘lll ⋙ggg ⋚lesseqgtr ⋛gtreqless
⋞curlyeqprec ⋟curlyeqsucc ⋠npreceq ⋡nsucceq ⋦lnsim ⋧gnsim ⋨precnsim ⋩succnsim ⋪ntriangleleft
⋫ntriangleright ⋬ntrianglelefteq ⋭ntrianglerighteq ⋮vdots ⋯cdots ⋱ddots ⌀varnothing ⌈lceil ⌉rceil ⌊lfloor
⌋rfloor ⌜ulcorner ⌝urcorner ⌞llcorner ⌟lrcorner ⌢frown ⌣smile ⎰lmoustache ⎱rmoustache ⓈcircledS
■blacksquare □square △triangle ▴blacktriangle ▵vartriangle ▶blacktriangleright ▷triangleright
▽bigtriangledown ▾blacktriangledown ▿triangledown ◀blacktriangleleft ◁triangleleft ◊lozenge ◯bigcirc
◻square ★bigstar ♠spadesuit ♡heartsuit ♢diamondsuit ♣clubsuit ♭flat ♮natural ♯sharp ✓checkmark ⟂perp
⟋diagup ⟍diagdown ⟨langle ⟩rangle ⟮lgroup ⟯rgroup ⟵longleftarrow ⟶longrightarrow ⟷longleftrightarrow
⟸Longleftarrow ⟹Longrightarrow ⟺Longleftrightarrow ⟼longmapsto ⧫blacklozenge ⨀bigodot ⨁bigoplus ⨂bigotimes
⨄biguplus ⨆bigsqcup ⨿amalg ⩞doublebarwedge ⩽leqslant ⩾geqslant ⪅lessapprox ⪆gtrapprox ⪇lneq ⪈gneq
⪉lnapprox ⪊gnapprox ⪋lesseqqgtr ⪌gtreqqless ⪕eqslantless ⪖eqslantgtr ⪯preceq ⪰succeq ⪵precneqq ⪶succneqq
⪷precapprox ⪸succapprox ⪹precnapprox ⪺succnapprox ⫅subseteqq ⫆supseteqq ⫋subsetneqq ⫌supsetneqq 𝕜Bbbk
"""
SYMBOLS = {
    **{entry[0]: f"\\{entry[1:]}" for entry in _SYMBOL_COMMANDS.split()},
    **{sign: f"\\{sign}" for sign in "#$%&_"},
    # Greek letters that look like Latin ones have no command.
    **{greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    "ο": "o", "−": "-", "∕": "/", "⁄": "/", "≔": ":=", "≕": "=:", "°": r"{}^\circ", "″": r"\prime\prime",
    "‴": r"\prime\prime\prime", "‖": r"\|", "⟦": r"[\![", "⟧": r"]\!]", "\\": r"\backslash",
    "^": r"\wedge", "~": r"\sim", "ℎ": "h", "Ш": r"\mathrm{III}",
    # BibTeX counts a brace even after a backslash.
    "{": r"\lbrace", "}": r"\rbrace",
}  # fmt: skip


def text_as_tex(text: str) -> str:
    return _SPECIAL.sub(lambda found: _character(found[0]), _SPACES.sub(" ", text))


@lru_cache(maxsize=4096)
def _character(character: str) -> str:
    """One character, with any accents that follow it."""
    if character in _WRITTEN:
        return _WRITTEN[character]
    if character in SYMBOLS:
        return f"{{${SYMBOLS[character]}$}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    latin = _LATIN_LETTER.match(unicodedata.name(base, ""))
    if marks and latin:
        return _accented(text_as_tex(base), [_ACCENTS[mark] for mark in marks if mark in _ACCENTS])
    if marks and (base in SYMBOLS or not base.isalpha()):
        return rf"{{$\not{SYMBOLS.get(base, '=')}$}}" if "\u0338" in marks else text_as_tex(base)
    if (plainer := unicodedata.normalize("NFKC", character)) != character:
        shift = {"<super>": "superscript", "<sub>": "subscript"}.get(_kind(base))
        return rf"{{\text{shift}{{{text_as_tex(plainer)}}}}}" if shift else text_as_tex(plainer)
    if latin:
        # One that T1 lacks, such as ħ or Ɗ, becomes the letter that it is named after.
        return latin[1] if base.isupper() else latin[1].lower()
    # Other scripts stay as they are, for XeLaTeX. Emoji and the like say nothing that a citation needs.
    is_vowel_sign = unicodedata.category(base) in ("Mn", "Mc") and "\u0590" < base < "\u1ab0"
    return character if base.isalnum() or is_vowel_sign else ""


def _kind(character: str) -> str:
    return unicodedata.decomposition(character).partition(" ")[0]


def _accented(letter: str, accents: list[str]) -> str:
    """The outer braces make it one letter to BibTeX, when it sorts or takes an initial."""
    if not accents:
        return letter
    # An accent above must sit on a single glyph, so those below go on last.
    for accent in sorted(accents, key=_BELOW.__contains__):
        letter = (
            f"\\{accent}{letter}" if len(letter) == 1 and not accent.isalpha() else f"\\{accent}{{{letter}}}"
        )
    return f"{{{letter}}}"
