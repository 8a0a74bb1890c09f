"""Links from the site to the lectures and assignments, which are not Sphinx's own pages.

Each chapter links to its deck, and the roles `deck` and `handout` link from anywhere.
"""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole
from sphinx.util.typing import ExtensionMetadata

from . import PARALLEL_SAFE, handouts

DECKS = "lectures/slides"
DECK_ADDRESS = "slides/{}.html"  # where `make book` puts them

logger = logging.getLogger(__name__)


class FileLink(ReferenceRole):
    """Links to what is made from `sources/TARGET.md`. Print, or a book without it, shows words."""

    def __init__(self, sources: str, address: str, attributes: str = "") -> None:
        super().__init__()
        self.sources, self.address, self.attributes = sources, address, attributes

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        words = nodes.Text(self.title)
        folder = Path(self.env.srcdir, self.sources)
        if not folder.is_dir():
            return [words], []
        if not (folder / f"{self.target}.md").is_file():
            logger.warning(
                "there is no %s/%s.md", self.sources, self.target, location=self.get_location()
            )
            return [words], []
        address = "../" * self.env.docname.count("/") + self.address.format(quote(self.target))
        opening = nodes.raw("", f'<a href="{address}"{self.attributes}>', format="html")
        return [opening, words, nodes.raw("", "</a>", format="html")], []


def _link(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    name = Path(page).name
    decks = Path(app.srcdir, DECKS).glob("[0-9]*.md")
    if page == f"book/{name}" and name in {deck.stem for deck in decks}:
        address = context["pathto"](DECK_ADDRESS.format(name), resource=True)
        link = f'<p class="deck-link"><a href="{address}">Lecture slides for this chapter</a></p>'
        context["body"] = context["body"].replace("</h1>", f"</h1>{link}", 1)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_role("deck", FileLink(DECKS, DECK_ADDRESS))
    app.add_role(
        "handout", FileLink(handouts.MASTERS, f"{handouts.FOLDER}/{{}}.ipynb", " download")
    )
    app.connect("html-page-context", _link)
    return PARALLEL_SAFE
