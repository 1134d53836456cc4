"""A folder of articles, and the names by which a sheet or an agent may cite them."""

import html
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from playhead import files
from playhead.errors import PlayheadError, suggest
from playhead.words import folded

SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc", ".html", ".htm")
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_TITLE = re.compile(r"(?im)^(?:#+|=) +(.+)|<(?:h1|title)[^>]*>([^<]+)")
_SEPARATORS = "|;,\n"
_PIECE = re.compile(f"[^{_SEPARATORS}]+")
_MOST_PIECES = 8


@dataclass(frozen=True)
class Article:
    name: str
    title: str
    topic: str | None
    text: str


class Knowledge:
    def __init__(self, folder: Path, location: str) -> None:
        paths = sorted(path for path in folder.rglob("*") if _is_article(path.relative_to(folder)) and path.is_file())
        if not paths:
            raise PlayheadError(
                f"{location}: there is no article in {folder}. Name a folder of {', '.join(SUFFIXES)} files."
            )
        stems = [path.stem for path in paths]
        self.articles: dict[str, Article] = {}
        self._by_spelling: dict[str, list[Article]] = {}
        for path in paths:
            inside = path.relative_to(folder).with_suffix("")
            article = _article(path, path.stem if stems.count(path.stem) == 1 else inside.as_posix(), inside)
            self.articles[article.name] = article
            for spelling in {folded(path.stem), folded(inside.as_posix()), folded(article.title)} - {""}:
                self._by_spelling.setdefault(spelling, []).append(article)

    def cited(self, text: str) -> tuple[list[Article], list[str]]:
        """The articles that a text names, and its pieces that name none. A title may itself hold a separator."""
        pieces = [piece for piece in _PIECE.finditer(text) if folded(piece[0])]
        articles = []
        unknown = []
        start = 0
        while start < len(pieces):
            for end in range(min(len(pieces), start + _MOST_PIECES), start, -1):
                if len(named := self._named_by(pieces[start:end])) == 1:
                    articles += named
                    break
            else:
                unknown.append(pieces[start][0].strip())
            start = end
        return list(dict.fromkeys(articles)), unknown

    def why_unknown(self, name: str) -> str:
        """Why a name stands for no single article, and the cure."""
        if len(several := self._named(name, may_be_path=True)) > 1:
            return f"`{name}` names several articles. Write one of: {', '.join(each.name for each in several)}."
        return f"the source `{name}` is no article. {suggest(name, list(self.articles)[:200])}"

    def _named_by(self, pieces: list[re.Match[str]]) -> list[Article]:
        """The articles that these pieces of a text name when they are taken together."""
        text = pieces[0].string[pieces[0].start() : pieces[-1].end()]
        if len(pieces) == 1:
            return self._named(text, may_be_path=True)
        named = self._named(text, may_be_path=False)
        separators = set(text).intersection(_SEPARATORS)
        # A file's name leaves out the commas of its title.
        if separators == {","} and not all(self._named(piece[0], may_be_path=True) for piece in pieces):
            return named
        return [each for each in named if _punctuated(text) in (_punctuated(each.title), _punctuated(each.name))]

    def _named(self, text: str, *, may_be_path: bool) -> list[Article]:
        """The articles with this file name or title, which may also be given as a path or a link."""
        path = PurePosixPath(re.split(r"[#?]", text.strip().replace("\\", "/"))[0])
        path = path.with_suffix("") if path.suffix.lower() in SUFFIXES else path
        endings = ["/".join(path.parts[start:]) for start in range(len(path.parts))] if may_be_path else []
        found = next(filter(None, (self._by_spelling.get(folded(spelling)) for spelling in (text, *endings))), [])
        return [article for article in found if folded(article.name) == folded(text)] or found


def _punctuated(text: str) -> list[str]:
    """A text's folded pieces, with the separators between them."""
    return [part if part in _SEPARATORS else folded(part) for part in re.split(f"([{_SEPARATORS}])", text)]


def _is_article(inside: Path) -> bool:
    return inside.suffix.lower() in SUFFIXES and not any(part.startswith(".") for part in inside.parts)


def _article(path: Path, name: str, inside: Path) -> Article:
    text = files.read_text(path)
    front = _FRONT_MATTER.match(text)
    facts = dict(re.findall(r"""(?m)^(title|topic): *["']?(.*?)["']? *$""", front[1])) if front else {}
    text = text[front.end() :] if front else text
    heading = _TITLE.search(text)
    title = facts.get("title") or (
        html.unescape(heading[1] or heading[2]) if heading else text.strip().partition("\n")[0]
    )
    if path.suffix.lower() in (".html", ".htm"):
        from bs4 import BeautifulSoup

        text = BeautifulSoup(text, "html.parser").get_text(" ")
    return Article(
        name, title.strip(), facts.get("topic") or (inside.parts[0] if inside.parts[1:] else None), text.strip()
    )
