"""Fail if the built site, the README or CONTRIBUTING.md has a dead link."""

import re
import sys
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "_docs"


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str | None] = {""}
        self.links: list[str] = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.ids.add(dict(attrs).get("id"))
        if tag in ("a", "img"):
            self.links += [value for name, value in attrs if name in ("href", "src") and value]

    def handle_data(self, data: str) -> None:
        # nbdev links a name in backticks itself. Inside a link of ours, its link is left as text.
        self.links += re.findall(r"\]\([^)]*\.html[^)]*\)", data)


def dead_links() -> Iterator[str]:
    pages = {path: Page(path) for path in SITE.rglob("*.html") if "site_libs" not in path.parts}
    if len(pages) != len(list((ROOT / "nbs").rglob("*.ipynb"))):
        yield "the site does not have one page for each notebook"
    links = {path: page.links for path, page in pages.items()}
    for path in (ROOT / "README.md", ROOT / "CONTRIBUTING.md"):
        links[path] = re.findall(r'(?:\]\(|src=")([^)"\s]+)', path.read_text("utf-8"))
    for path, found in links.items():
        for link in found:
            if (address := urlsplit(link)).scheme and address.hostname != "localhost":
                continue  # another site
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            heading = target not in pages or unquote(address.fragment) in pages[target].ids
            if address.scheme or not target.exists() or not heading:
                yield f"{path.name}: {link}"


if __name__ == "__main__":
    sys.exit("\n".join(dead_links()) or 0)
