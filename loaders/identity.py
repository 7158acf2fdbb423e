"""Which of the ids that batches use are one concept. No rule depends on the order of loading."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from lbdgraph.spelling import CURIE

Pairs = Collection[tuple[str, str]]

_CURIE = re.compile(CURIE)


def canonical_ids(ids: Collection[str], names: Pairs, same: Pairs, xrefs: Pairs) -> dict[str, str]:
    """The concept of each id in use, from (id, name), (id, same_as) and (id, xref) pairs."""
    # Giving "aspirin" the name "Aspirin" leaves it a bare name.
    names = [(id_, name) for id_, name in names if name.lower() != _key(id_)[1]]
    named = {id_ for id_, _ in names}
    claimants = Counter(xref for _, xref in xrefs)
    same = [*same, *((id_, xref) for id_, xref in xrefs if claimants[xref] == 1)]
    retired, declared = {old for old, _ in same}, {new for _, new in same}
    parent = {id_: id_ for id_ in [*ids, *declared]}

    def precedence(id_: str) -> tuple[bool, bool, bool, str]:
        return id_ not in named and id_ not in declared, id_ in retired, id_ not in named, id_

    def root(id_: str) -> str:
        while parent[id_] != id_:
            parent[id_] = parent[parent[id_]]
            id_ = parent[id_]
        return id_

    def join(one: str, other: str) -> None:
        kept, joined = sorted((root(one), root(other)), key=precedence)
        parent[joined] = kept

    for old, new in same:
        join(old, new)

    bare = {id_: _key(id_) for id_ in parent.keys() - named}
    sought = {name for _, name in bare.values()}
    bearers: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for id_, name in names:
        if name.lower() in sought:
            # A name with no vocabulary may be of any.
            for vocabulary in {_key(id_)[0], _key(root(id_))[0], ""}:
                bearers[vocabulary, name.lower()].add(root(id_))

    spellings: dict[tuple[str, str], str] = {}
    for id_, key in bare.items():
        join(id_, spellings.setdefault(key, id_))
        if len(bearers.get(key, ())) == 1:
            join(id_, *bearers[key])
    return {id_: root(id_) for id_ in ids}


def _key(id_: str) -> tuple[str, str]:
    """Its vocabulary, and the rest in lower case."""
    curie = _CURIE.fullmatch(id_)
    return (curie[1], curie[2].lower()) if curie else ("", id_.lower())
