"""The commands that authors assume in maths, and the converter that knows them."""

from functools import lru_cache
from string import ascii_uppercase

from math_core import LatexError, LatexToMathML


def _each(names: str, meaning: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), meaning)


# No macro may use an argument twice: nested, it would double the work at each level.
MACROS = {
    **{name: rf"\mathbb{{{name[0]}}}" for name in "C Q F RR CC QQ ZZ NN FF PP EE".split()},
    **{f"bb{letter}": rf"\mathbb{{{letter}}}" for letter in ascii_uppercase},
    **{f"{c}{letter}": rf"\mathcal{{{letter}}}" for c in ("c", "cal") for letter in ascii_uppercase},
    **_each("mathbbm mathds mathbbold", r"\mathbb"),
    **_each("pmb mathbold bmmath", r"\boldsymbol"),
    **_each("EuScript euscr scr", r"\mathscr"),
    **_each("mathnormal", r"\mathit"),
    **_each("mit sl", r"\it"),
    **_each("sc", r"\rm"),
    **_each("widebar overbar", r"\overline"),
    **{name.title(): "\\" + name for name in "tilde bar hat vec dot ddot check".split()},
    **_each("nicefrac sfrac", "{#1}/{#2}"),
    **_each("dotsc dotso", r"\ldots"),
    **_each("dotsb dotsm dotsi", r"\cdots"),
    **_each("eps veps", r"\varepsilon"),
    **_each("la lsim simlt ltsim aplt lsimeq", r"\lesssim"),
    **_each("ga gsim simgt gtsim apgt gsimeq", r"\gtrsim"),
    "thicksim": r"\sim",
    "thickapprox": r"\approx",
    "smallsetminus": r"\setminus",
    "colon": r"\mathpunct{:}",
    "cr": r"\\",
    "abs": r"\lvert#1\rvert",
    "norm": r"\lVert#1\rVert",
    "floor": r"\lfloor#1\rfloor",
    "ceil": r"\lceil#1\rceil",
    "expval": r"\langle#1\rangle",
    "dd": r"\mathrm{d}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "varinjlim": r"\underrightarrow{\lim}",
    "varprojlim": r"\underleftarrow{\lim}",
    "Sha": r"\mathrm{Ш}",
    # Astronomy's journals.
    "sun": r"\odot",
    "earth": r"\oplus",
    **{
        name: rf"{letter}_{{{body}}}"
        for letter in "MRLZ"
        for ending, body in {
            "sun": r"\odot", "Sun": r"\odot", "sol": r"\odot", "solar": r"\odot", "odot": r"\odot",
            "earth": r"\oplus", "star": r"\star", "jup": r"\mathrm{Jup}",
        }.items()
        for name in (letter + ending, letter.lower() + ending)
    },
    **_each("degr arcdeg", r"\degree"),
    "arcsec": "{}''",
    "arcmin": "{}'",
    "farcs": r".\!\!{}''",
    "farcm": r".\!\!{}'",
    "fdg": r".\!\!\degree",
    **_each("angstrom Angstrom", r"\mathrm{Å}"),
    **_each("micron mum", r"\mathrm{\mu m}"),
    "kms": r"\mathrm{km\,s^{-1}}",
    **_each("teff Teff", r"T_\mathrm{eff}"),
    "logg": r"\log g",
    "vsini": r"v\sin i",
    "feh": r"\mathrm{[Fe/H]}",
    **_each("lcdm LCDM", r"\Lambda\mathrm{CDM}"),
    **_each("Halpha halpha", r"\mathrm{H}\alpha"),
    **_each("Hbeta hbeta", r"\mathrm{H}\beta"),
    **_each("lya Lya", r"\mathrm{Ly}\alpha"),
    **{f"{prefix.lower()}ev": rf"\mathrm{{{prefix}eV}}" for prefix in "kMGT"},
}  # fmt: skip

_CONVERTER = LatexToMathML(macros=MACROS, allow_unreliable_rendering=True, fancy_error=False)


def convert(tex: str, display: bool) -> str:
    """math-core's own MathML. Deep nesting overflows its stack, so `tex` must come from `repair`."""
    return _CONVERTER.convert_with_local_state(tex, displaystyle=display)


def is_maths_command(name: str) -> bool:
    complaint = _complaint(name)
    return "Unknown command" not in complaint and "in math mode" not in complaint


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
