"""One form for an English noun and its plural. Unlike a stemmer, it keeps "learner" apart from "learning"."""

_PAIRS = """
    ais:ai lms:lm nns:nn uis:ui vms:vm kgs:kg evs:ev bhs:bh gws:gw qas:qa
    aliases:alias atlases:atlas biases:bias canvases:canvas gases:gas lenses:lens buses:bus
    bonuses:bonus campuses:campus censuses:census statuses:status viruses:virus menus:menu
    axes:axis crises:crisis diagnoses:diagnosis prognoses:prognosis
    appendices:appendix indices:index matrices:matrix simplices:simplex vertices:vertex vortices:vortex
    automata:automaton criteria:criterion phenomena:phenomenon polyhedra:polyhedron
    corpora:corpus curricula:curriculum equilibria:equilibrium extrema:extremum maxima:maximum minima:minimum
    momenta:momentum optima:optimum spectra:spectrum strata:stratum vacua:vacuum bacteria:bacterium
    antennae:antenna formulae:formula nebulae:nebula novae:nova supernovae:supernova
    calculi:calculus foci:focus loci:locus nuclei:nucleus radii:radius stimuli:stimulus tori:torus
    children:child men:man women:woman mice:mouse teeth:tooth feet:foot
    halves:half leaves:leaf sheaves:sheaf shelves:shelf quizzes:quiz
    echoes:echo haloes:halo heroes:hero tomatoes:tomato volcanoes:volcano zeroes:zero
    avalanches:avalanche caches:cache headaches:headache niches:niche tranches:tranche
    calories:calorie cookies:cookie movies:movie selfies:selfie zombies:zombie
"""
_SINGULAR_ALREADY = "alias atlas bias canvas chaos corpus campus does lens news octopus opus series species"
_SINGULARS = dict(pair.split(":") for pair in _PAIRS.split())
_PLURALS = {one: many for many, one in _SINGULARS.items()}
_IRREGULAR = _SINGULARS | {word: word for word in _SINGULAR_ALREADY.split()}


def singular(word: str) -> str:
    """Of a word in lower case. The search index, For you and discovery all store words in this form."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "sis", "xis", "this")):
        return word
    if word.endswith("us"):
        # GPUs, ReLUs and GRUs, but not "thus", "virus" or "continuous".
        return word[:-1] if word.endswith(("pus", "elus", "grus")) else word
    if word.endswith(("yses", "theses")):
        return word[:-2] + "is"
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def stems(phrase: str) -> tuple[str, ...]:
    """Of a phrase that ends in a singular: a text that has it in either number holds one of these."""
    before, space, last = phrase.rpartition(" ")
    plural = f"{last[:-2]}es" if last.endswith(("ysis", "thesis")) else _PLURALS.get(last)
    return (phrase.removesuffix("y"), before + space + plural) if plural else (phrase.removesuffix("y"),)
