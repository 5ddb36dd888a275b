"""Invented papers for the real sentence model."""

from peer_revenue.search.embedding import embed_some
from peer_revenue.search.sentence_model import load_model

_TEXTS = """
cs.RO|Bipedal locomotion on uneven terrain|
Humanoids fall often. We train a gait controller that climbs stairs and crosses rubble. Code is public.

cs.RO|Humanoid gait from motion capture|
We teach a humanoid to run and keep its balance on slopes and stairs, with a learnt gait controller.

cs.CL|Machine unlearning for language models|
Models memorise. We erase copyrighted books from a trained language model by gradient ascent. It keeps its
other skills.

cs.CR|Auditing unlearning with membership inference|
We test whether private records were truly erased from a trained language model after unlearning.

cs.LG|Evicting entries from the KV cache|
Attention stores keys and values for every token. We evict the least useful in $O(\\log n)$ time, e.g. Stale
ones, which halves \\textbf{memory}.

cs.LG|Four-bit KV cache|
We quantise the keys and values of attention to four bits, and so serve longer contexts.

astro-ph.EP|Water vapour on a temperate exoplanet|
Transit spectra show water in the atmosphere of a planet that orbits a red dwarf star.

astro-ph.EP|Clouds on hot Jupiters|
We model silicate clouds in the atmosphere of giant planets close to their star.

math.CO|Colouring sparse graphs|
We bound the chromatic number of graphs that have no short cycles.

math.CO|Ramsey numbers of long cycles|
We prove an exact bound for two-colourings of the edges of complete graphs.

cs.DC|Consensus under partitions|
A replicated log stays consistent when the network splits, by electing a new leader.

cs.DC|Gossip|
Rumours reach every node of a network in few rounds, with no leader.
"""
_PARTS = (" ".join(text.split()).split("|") for text in _TEXTS.split("\n\n"))
PAPERS = [
    {"id": f"2509.{number}", "categories": [category], "title": title, "abstract": abstract.strip()}
    for number, (category, title, abstract) in enumerate(_PARTS, 90_001)
]
WALKING = "two-legged robots walking over rough ground"
DRAFT = (
    "We propose a way to make a chatbot forget the novels that it has read, which we call the “amnesia” "
    "objective. Publishers ask for their works to be removed from trained language models (often in court), and "
    "training again from nothing costs millions. Our xylophone method erases one work in minutes -- and does no harm. "
) * 3


def embed(world):
    """Returns how many papers that took."""
    steps = iter(lambda: embed_some(world.store, world.runtime.files, load_model), None)
    return sum(steps)


def ask(world, text, **more):
    reply = world.api("POST", "/closest", {"text": text} | more)
    assert reply.status == 200, reply.text
    return reply.json


def numbers(answer):
    """From 1, in the order of `PAPERS`."""
    return [int(paper["id"][-2:]) for paper in answer["papers"]]
