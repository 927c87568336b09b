"""The prose of a Markdown file, under its headings. Code, pictures and tables of many columns are left out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec.structs import replace

from veridic.sources.text.grammar import Grammar
from veridic.sources.text.prose import Document, Passage, casts_doubt, spaced, starts_anew

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
FIELD = re.compile(r"^(\w[\w -]*+)[:=](.+)", re.MULTILINE)
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
NOTE = re.compile(r"\[\^[^\]\s]{1,30}\]")


def marked_up(text: str, title: str, grammars: Sequence[Grammar]) -> Document:
    """Its title is that of its front matter, or the heading that opens it, or the file's name."""
    matter = FRONT_MATTER.match(text)
    fields = {name.strip(): value.strip(" \t\"'") for name, value in FIELD.findall(matter[2])} if matter else {}
    tokens = PARSER.parse(NOTE.sub("", WIKI_LINK.sub(r"\1", text[matter.end() if matter else 0 :])))
    passages = list(passages_of(tokens, grammars))
    named = fields.pop("title", None)
    if passages and (first := passages[0].heading) and (first == named or (not named and passages[0].depth == 1)):
        named = first
        passages[0] = replace(passages[0], heading=None)
    listed = [Passage(f"{name.replace('_', ' ')}: {value}") for name, value in fields.items()]
    return Document(named or title, [*listed, *passages])


def passages_of(tokens: list[Token], grammars: Sequence[Grammar]) -> Iterator[Passage]:
    inside: list[str] = []
    cells: list[str] = []
    doubted = False
    """The paragraph that leads into this list has put it in doubt."""
    for token in tokens:
        if token.nesting == 1:
            inside.append(token.tag)
        elif token.nesting == -1 and inside.pop() == "tr":
            if len(cells) == 2:
                yield Passage(f"{cells[0].rstrip(': ')}: {cells[1]}")
            cells = []
        elif token.type == "inline":
            text, struck = text_of(token)
            if inside[-1] in ("td", "th"):
                cells.append("" if struck else text)
            elif inside[-1][0] == "h":
                yield Passage("", heading=spaced(text), depth=int(inside[-1][1]))
            else:
                quoted = struck or "blockquote" in inside or (doubted and "li" in inside)
                for line in statements_in(text, grammars):
                    yield Passage(spaced(line), quoted=quoted, detached=inside.count("li") > 1)
                if "li" not in inside:
                    doubted = text.endswith(":") and casts_doubt(text, grammars)


def statements_in(text: str, grammars: Sequence[Grammar]) -> list[str]:
    lines = pairwise(["", *text.split("\n")])
    marked = "".join(("\n" if starts_anew(before, line, grammars) else " ") + line for before, line in lines)
    return marked.strip().split("\n")


def text_of(inline: Token) -> tuple[str, bool]:
    """And whether any of it is struck out."""
    parts = inline.children or []
    shown = (
        "\n" if "break" in part.type else part.content for part in parts if part.type not in ("image", "html_inline")
    )
    return "".join(shown), any(part.type == "s_open" for part in parts)
