"""Where the sentences of an abstract start."""

import re

_END = re.compile(r"""[.!?]["')\]]{0,2}\s+(?=["'(\[]?(?:[A-Z0-9]|[a-z]{1,3}[A-Z0-9]))""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|approx|ca|cf|Dr|Eq|Figs?|No|Prof|resp|spp?|St|vs?)|\b[A-Za-z]\.[A-Za-z])\.$"
)


def sentence_starts(text: str) -> list[int]:
    """A sentence starts with a capital, a digit, or a name such as p53 or mRNA."""
    ends = (
        end
        for end in _END.finditer(text)
        if not _ABBREVIATION.search(text, max(end.start() - 8, 0), end.start() + 1)
    )
    return [0, *(end.end() for end in ends)]
