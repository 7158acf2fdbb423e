"""Take a file one record at a time: a run of lines, an XML element or a JSON object."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from lxml import etree

from lbdgraph.errors import InputError
from lbdgraph.inputs import LONGEST_LINE, Input
from lbdgraph.loaders.claims import BatchWriter

Element = Any
LONGEST_RECORD = 2 * LONGEST_LINE  # characters; a full text with its annotations has a few million
# What looking into a record of the wrong shape raises.
_MISSHAPEN = (LookupError, TypeError, AttributeError, OverflowError)


def parsed[R, T](
    file: Input, records: Iterable[tuple[int, R]], parse: Callable[[R], T], batch: BatchWriter
) -> Iterator[T]:
    """The records that parse. Nothing is claimed of one before all of it has."""
    for line, record in records:
        try:
            value = parse(record)
        except (ValueError, *_MISSHAPEN) as error:
            problem = (
                f"{error}."
                if isinstance(error, ValueError)
                else f"a part of this record is missing or misshapen ({error})."
            )
            text = (
                etree.tostring(record, encoding="unicode")
                if etree.iselement(record)
                else str(record)
            )
            batch.reject(InputError(file.name, problem, line), text)
        else:
            yield value


def xml_root(file: Input) -> str | None:
    found = re.match(
        r"\s*(?:<[?!](?:--.*?--|[^>\[]*+(?:\[.*?\])?\s*)>\s*)*+<([\w.-]+)", file.start, re.S
    )
    return found[1] if found else None


def xml_elements(file: Input, tags: Collection[str]) -> Iterator[tuple[int, Element]]:
    """Each is dropped once the next is asked for. No DTD is loaded and no entity expanded."""
    if (at := file.start.find("<!ENTITY")) >= 0:
        raise InputError(
            file.name,
            "it declares XML entities, which are never loaded.",
            file.start.count("\n", 0, at) + 1,
        )
    parser = etree.XMLPullParser(
        tag=list(tags),
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    length = 0
    try:
        for chunk in file.chunks():
            parser.feed(chunk.encode())
            length += len(chunk)
            for _, element in parser.read_events():
                yield element.sourceline, element
                length = 0
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
            if length > LONGEST_RECORD:
                raise _too_long(file, file.line + 1)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(
            file.name, f"its XML is broken: {error.msg}.", error.lineno or None
        ) from None


def xml_text(element: Element | None) -> str:
    """With what stands in inline tags, such as <i>."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def json_objects(file: Input, lists: str) -> Iterator[tuple[int, Any]]:
    """The objects in the list whose key matches `lists`; else in a bare list, or one a line."""
    opening = re.search(rf'"(?:{lists})"\s*:\s*\[', file.start) or re.match(r"\s*\[", file.start)
    chunks, decoder = file.chunks(), json.JSONDecoder()
    text, at = next(chunks), opening.end() if opening else 0
    line = 1 + text.count("\n", 0, at)
    while True:
        start = _GAP.match(text, at).end()  # type: ignore[union-attr]
        line, at = line + text.count("\n", at, start), start
        if opening and text.startswith("]", at):
            rest = text[at:] + next(chunks, "")
            if re.search(rf'"(?:{lists})"\s*:', rest) or next(chunks, None):
                raise InputError(
                    file.name, "more follows its list of documents. Save each list as a file.", line
                )
            return
        try:
            value, end = decoder.raw_decode(text, at)
        except RecursionError:
            raise InputError(file.name, "its JSON is nested too deeply.", line) from None
        except ValueError as error:  # or the object is not all here yet
            more = "".join(
                chunk for _, chunk in zip(range((len(text) - at) // 100_000 + 1), chunks)
            )
            if len(text) - at > LONGEST_RECORD:
                raise _too_long(file, line) from None
            if not more and not opening and at == len(text):
                return
            if not more:
                line += text.count("\n", at, getattr(error, "pos", at))
                raise InputError(
                    file.name, f"its JSON is broken: {getattr(error, 'msg', error)}.", line
                ) from None
            text, at = text[at:] + more, 0
        else:
            yield line, value
            line, at = line + text.count("\n", at, end), end


_GAP = re.compile(r"[\s,]*")


def _too_long(file: Input, line: int) -> InputError:
    return InputError(
        file.name, f"a record is broken, or over {LONGEST_RECORD:,} characters.", line
    )
