"""What Neo4j Browser can import or play: the library of queries, a style and a tour."""

import html
import zipfile
from importlib.resources import files
from pathlib import Path

from lbdgraph.semantic_types import GROUPS

TOUR = "lbdgraph-tour.html"
# Colours that people with any common colour blindness can tell apart; other groups are grey.
_COLOURS = {
    "Anatomy": "#CC79A7",
    "Chemical": "#0072B2",
    "Disorder": "#D55E00",
    "Gene": "#009E73",
    "Organism": "#8C6D31",
    "Physiology": "#E69F00",
    "Procedure": "#56B4E9",
}
_WELCOME = """<h3>lbdgraph</h3>
<p>Each <code>Concept</code> has an arrow for every statement about it, named by its predicate,
with the documents and years behind it. A <code>Document</code> mentions concepts, which then
co-occur.</p><p>Each of the next slides has a query. Click it, then run it: it picks an example by
itself. To ask about your own concept, change the values on its first line, as in
<code>WITH 'migraine' AS source, 1987 AS as_of</code>.</p>"""


def queries() -> dict[str, str]:
    """By file name, in the order of the tour. Each starts with its title."""
    folder = files("lbdgraph.cypher").joinpath("browser")
    return {
        file.name: file.read_text(encoding="utf-8")
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
    }


def tour() -> str:
    slides = [_WELCOME]
    for query in queries().values():
        title, *about = (
            html.escape(line[3:]) for line in query.splitlines() if line.startswith("// ")
        )
        code = f'<pre class="pre-scrollable code runnable">{html.escape(query)}</pre>'
        slides.append(f"<h3>{title}</h3><p>{' '.join(about)}</p>{code}")
    inside = "".join(f'<slide class="row-fluid">{slide}</slide>\n' for slide in slides)
    return f'<article class="guide"><carousel class="deck">\n{inside}</carousel></article>'


def style() -> str:
    def rule(selector: str, colour: str, caption: str, more: str = "") -> str:
        return (
            f"{selector} {{ color: {colour}; border-color: {colour}; "
            f"text-color-internal: #FFFFFF; caption: '{{{caption}}}'; {more}}}\n"
        )

    return "".join(
        [
            rule("node", "#8895A1", "name", "diameter: 55px; font-size: 10px; border-width: 2px; "),
            "relationship { color: #A5ABB6; shaft-width: 1px; font-size: 8px; padding: 3px; ",
            "text-color-external: #000000; text-color-internal: #FFFFFF; caption: '<type>'; }\n",
            rule("node.Concept", "#8895A1", "name"),
            # Of two rules that fit a node, Browser takes the later.
            *(rule(f"node.{group}", _COLOURS.get(group, "#8895A1"), "name") for group in GROUPS),
            rule("node.Document", "#B8C0C8", "id", "diameter: 30px; "),
            rule("node.Hypothesis", "#1C2733", "caption"),
        ]
    )


def write_kit(folder: Path) -> list[Path]:
    """The favourites, the style and the tour."""
    folder.mkdir(parents=True, exist_ok=True)
    favourites, grass, page = (folder / name for name in ("favourites.zip", "style.grass", TOUR))
    with zipfile.ZipFile(favourites, "w") as archive:
        for name, query in queries().items():
            archive.writestr(f"lbdgraph/{name}", query)
    grass.write_text(style(), encoding="utf-8")
    page.write_text(tour(), encoding="utf-8")
    return [favourites, grass, page]
