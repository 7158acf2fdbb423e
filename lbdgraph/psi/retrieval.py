"""Release the cue paths from a source's semantic vector, and see which candidates it resembles."""

from lbdgraph.arrays import Indices, Scores, Words
from lbdgraph.psi.space import Space

COMBINATIONS = ("max", "sup", "sub")


def retrieve(
    space: Space, semantic: Words, source: int, paths: Words, combine: str, candidates: Indices
) -> Scores:
    """In SDs above chance: by the first path, by the paths' superposition, or by their subspace."""
    probes = space.release(semantic[source][None], paths)
    if combine == "sub":
        return space.span(probes, semantic, candidates)
    probe = probes[0] if combine == "max" else space.bundle(probes)
    return space.similarity(probe, semantic, candidates) / space.deviation
