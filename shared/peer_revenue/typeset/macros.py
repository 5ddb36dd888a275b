"""The commands that authors assume in maths."""

from string import ascii_uppercase

from peer_revenue.typeset.pieces import each, listed

# No macro may use an argument twice: nested, it would double the work at each level.
MACROS = {
    **{name: rf"\mathbb{{{name[0]}}}" for name in listed("C Q F P RR CC QQ ZZ NN FF PP EE")},
    **{f"bb{letter}": rf"\mathbb{{{letter}}}" for letter in ascii_uppercase},
    **{f"{c}{letter}": rf"\mathcal{{{letter}}}" for c in ("c", "cal") for letter in ascii_uppercase},
    **each("mathbbm mathds mathbbold", r"\mathbb"),
    **each("pmb mathbold bmmath", r"\boldsymbol"),
    **each("EuScript euscr scr", r"\mathscr"),
    **each("mathnormal", r"\mathit"),
    **each("mit sl", r"\it"),
    **each("sc", r"\rm"),
    **each("widebar overbar", r"\overline"),
    **{name.title(): "\\" + name for name in listed("tilde bar hat vec dot ddot check")},
    **each("nicefrac sfrac", "{#1}/{#2}"),
    **each("dotsc dotso", r"\ldots"),
    **each("dotsb dotsm dotsi", r"\cdots"),
    **each("eps veps", r"\varepsilon"),
    **each("la lsim simlt ltsim aplt lsimeq", r"\lesssim"),
    **each("ga gsim simgt gtsim apgt gsimeq", r"\gtrsim"),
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
    "O": r"\mathcal{O}",
    "dd": r"\mathrm{d}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    **{f"labelled{to}": rf"\overset{{#1}}{{\long{to}}}" for to in ("rightarrow", "leftarrow", "mapsto")},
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
    **each("degr arcdeg", r"\degree"),
    "arcsec": "{}''",
    "arcmin": "{}'",
    "farcs": r".\!\!{}''",
    "farcm": r".\!\!{}'",
    "fdg": r".\!\!\degree",
    **each("angstrom Angstrom", r"\mathrm{Å}"),
    **each("micron mum", r"\mathrm{\mu m}"),
    "kms": r"\mathrm{km\,s^{-1}}",
    **each("teff Teff", r"T_\mathrm{eff}"),
    "logg": r"\log g",
    "vsini": r"v\sin i",
    "feh": r"\mathrm{[Fe/H]}",
    **each("lcdm LCDM", r"\Lambda\mathrm{CDM}"),
    **each("Halpha halpha", r"\mathrm{H}\alpha"),
    **each("Hbeta hbeta", r"\mathrm{H}\beta"),
    **each("lya Lya", r"\mathrm{Ly}\alpha"),
    **{f"{prefix.lower()}ev": rf"\mathrm{{{prefix}eV}}" for prefix in "kMGT"},
}  # fmt: skip
