"""Replace some documents' evidence, with the result that deriving all of it afresh would have."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import NONE, Indices, Mask
from lbdgraph.snapshot.evidence import Evidence, numbers_in
from lbdgraph.snapshot.indexing import indexed


def splice(old: Evidence, touched: pa.Array, part: Evidence) -> Evidence:
    """`part` has the new evidence of the `touched` documents, and all the new concepts."""
    kept = ~old.among(touched)
    stated = np.hstack([old.predications.compress(kept[old.predications[3]], 1), part.predications])
    mentions = np.hstack([old.mentions.compress(kept[old.mentions[1]], 1), part.mentions])
    # Views of the old rows and of the part's, each of which still has its own numbers.
    old_stated, new_stated = np.hsplit(stated, [stated.shape[1] - part.predications.shape[1]])
    old_mentions, new_mentions = np.hsplit(mentions, [mentions.shape[1] - part.mentions.shape[1]])

    _renumber(
        numbers_in(part.concepts["id"], old.concepts["id"]), *old_stated[0:3:2], old_mentions[0]
    )
    sizes = len(old.years), len(old.sentences), len(old.quality)
    for size, new_rows in zip(sizes, zip(new_stated[3:], new_mentions[1:])):
        for column in new_rows:
            column[column != NONE] += size

    used = np.flatnonzero(_used(len(old.predicates), old_stated[1]))
    predicates = sorted({*(old.predicates[number] for number in used), *part.predicates})
    for names, column in ((old.predicates, old_stated[1]), (part.predicates, new_stated[1])):
        _renumber(
            numbers_in(pa.array(predicates, pa.string()), pa.array(names, pa.string())), column
        )

    documents = pa.concat_tables([old.documents, part.documents])
    order = pc.sort_indices(documents["id"]).to_numpy()
    order = order[np.append(kept, np.ones(len(part.years), bool))[order]]
    documents = _reordered(documents, order, stated[3], mentions[1])

    sentences = pa.concat_tables([old.sentences, part.sentences])
    owners = np.full(len(sentences) + 1, NONE, np.int32)  # the last takes the rows with no sentence
    owners[stated[4]], owners[mentions[2]] = stated[3], mentions[1]
    used = np.flatnonzero(owners[:-1] != NONE)
    # Here and below, a stable sort has only two sorted runs to merge.
    sentences = _reordered(
        sentences, used[np.argsort(owners[used], kind="stable")], stated[4], mentions[2]
    )

    quality = pa.concat_tables([old.quality, part.quality])
    used = np.flatnonzero(_used(len(quality), stated[5], mentions[3]))
    quality = _reordered(quality, used, stated[5], mentions[3])

    of_documents = {
        name: np.append(getattr(old, name), getattr(part, name))[order]
        for name in ("years", "retracted", "crowded")
    }
    return indexed(
        **vars(part)
        | of_documents
        | {
            "predicates": predicates,
            "documents": documents,
            "sentences": sentences,
            "quality": quality,
        }
        | {"predications": stated.take(np.argsort(stated[3], kind="stable"), axis=1)}
        | {"mentions": mentions.take(np.argsort(mentions[1], kind="stable"), axis=1)}
    )


def _used(size: int, *columns: Indices) -> Mask:
    return sum(np.bincount(column, minlength=size) for column in columns) > np.zeros(size)


def _renumber(numbers: Indices, *columns: Indices) -> None:
    """In place. NONE stays NONE."""
    numbers = np.append(numbers, np.int32(NONE))
    for column in columns:
        column[:] = numbers[column]


def _reordered(table: pa.Table, order: np.ndarray, *columns: Indices) -> pa.Table:
    """Those rows of a table. The columns that refer to it follow them."""
    numbers = np.full(len(table), NONE, np.int32)
    numbers[order] = np.arange(len(order))
    _renumber(numbers, *columns)
    return table.take(order)
