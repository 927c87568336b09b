"""Plain text, and the pages of a scanned reference work: its entries, clear of what the printer put between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from veridic.sources.text.grammar import Grammar
from veridic.sources.text.prose import Document, Passage, spaced, starts_anew

CAPITALS = "".join(letter for letter in map(chr, range(0x250)) if letter.isupper())
UPPER = f"[{CAPITALS}]"
CAPS = rf"(?:Ma?c|[OD]['’])?{UPPER}{{2,}}(?:[-'’ ]{UPPER}{{2,}})*"
GIVEN = rf"{UPPER}[\w.'’-]*(?: (?:{UPPER}[\w.'’-]*|[a-z]{{2,3}}\b)){{0,5}}"
YEARS = r"[^()]{0,40}\d{3}[^()]{0,60}"
HEADWORD = re.compile(
    rf"(?P<surname>{CAPS}|{UPPER}[\w'’-]+(?=, {GIVEN} \({YEARS}\),))"
    rf"(?:, (?P<given>{GIVEN})(?= ?\(|,)| \((?P<bracketed>{GIVEN})\)|(?=, [a-z]| \())"
    rf"(?=(?:(?:, [^(),]{{1,40}})?,? ?\((?P<years>{YEARS})\))?)"
)
PAGE_NUMBER = re.compile(r"[-–—\[( ]*(?:[Pp]age )?\d{1,4}[-–—\]) ]*")
RUNNING_HEAD = re.compile(rf"(?:\d+ +)?[{CAPITALS}][{CAPITALS} ,.'’–—-]+(?: \d+)?")
UNDERLINE = re.compile(r"={3,}|-{3,}")
BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) +")
BROKEN = re.compile(r"([^\W\d]{1,40})[-¬\xad]\n(\w+)")
WORD = re.compile(r"\b\w++(?:-\w++)+")
ENDED = (".", "!", "?", ")", ":", '"', "”", "»", "]")
SHORT = 45
"""Characters in a line that cannot have been wrapped."""


def plain(text: str, title: str, grammars: Sequence[Grammar], entry: bool) -> Iterator[Document]:
    if "\n" not in text and not (text[:3].isupper() and HEADWORD.match(text)):
        yield Document(title, [Passage(spaced(text))], entry)
        return
    lines = [spaced(line) for line in text.splitlines()]
    kept = list(without_furniture(lines, grammars))
    starts = [at for at, line in enumerate(kept) if opens_entry(line, kept[at - 1] if at else "", grammars)]
    compounds = set(WORD.findall(text)) if any(line.endswith("-") for line in lines) else set()
    if not starts:
        kept = [line for before, line in pairwise(["", *lines]) if before or not PAGE_NUMBER.fullmatch(line)]
        yield Document(title, list(passages_of(kept, compounds, grammars)), entry)
        return
    if any(kept[: starts[0]]):
        yield Document(title, list(passages_of(kept[: starts[0]], compounds, grammars)), entry)
    for start, end in zip(starts, [*starts[1:], len(kept)], strict=True):
        passages = [Passage(joined(part, compounds, grammars)) for part in paragraphs_of(kept[start:end], grammars)]
        if headword := HEADWORD.match(passages[0].text):
            yield Document(
                title if entry and len(starts) == 1 else title_of(headword, grammars), passages, True, headword[0]
            )


def opens_entry(line: str, before: str, grammars: Sequence[Grammar]) -> bool:
    """Capitals alone may be an acronym, so a thing's headword needs a description after it."""
    headword = HEADWORD.match(line)
    if not headword or (before and not before.endswith(ENDED) and not before.rpartition(" ")[2].istitle()):
        return False
    if not headword["surname"][-1].isupper():
        return bool(headword["years"] and headword["given"] and not before)
    if headword["years"] or any(grammar.pattern("entry").match(line, headword.end()) for grammar in grammars):
        return True
    return bool(headword["given"] and len(headword["surname"]) > 3) or bool(headword["bracketed"] and not before)


def title_of(headword: re.Match[str], grammars: Sequence[Grammar]) -> str:
    """ "SMITH, John (1801-1870)" is John Smith, and the years tell him from his namesakes."""
    written = f"{headword['given'] or headword['bracketed'] or ''} {headword['surname']}".split()
    words = [re.sub(f"{UPPER}{{2,}}", lambda run: run[0].title(), word) for word in written]
    particles = {word for grammar in grammars for word in grammar.words["particles"]}
    name = " ".join(word.lower() if at and word.lower() in particles else word for at, word in enumerate(words))
    return f"{name} ({headword['years']})" if headword["years"] else name


def without_furniture(lines: list[str], grammars: Sequence[Grammar]) -> Iterator[str]:
    """Less page numbers, running heads, captions and bylines, and the gaps that they leave inside a sentence."""
    runs = (list(run) for filled, run in groupby(lines, bool) if filled)
    blocks = [block for run in runs if (block := list(text_in(run, grammars)))]
    last = "."
    for block, following in pairwise([*blocks, [""]]):
        if last.endswith(ENDED) or HEADWORD.match(block[0]):
            yield ""
        elif interrupts(block, following[0]):
            continue
        yield from block
        last = block[-1]


def interrupts(block: list[str], following: str) -> bool:
    """Whether a block in the middle of a sentence is a caption, after which the sentence goes on."""
    if len(block) > 3 or not block[0][0].isupper() or not following or HEADWORD.match(following):
        return False
    return not following[0].isupper() if block[-1].endswith(ENDED) else len(" ".join(block)) < SHORT


def text_in(block: list[str], grammars: Sequence[Grammar]) -> Iterator[str]:
    in_caption = False
    for before, line in pairwise(["", *block]):
        if in_caption or any(grammar.pattern("caption").match(line) for grammar in grammars):
            in_caption = not line.endswith(ENDED) and (in_caption or not before or line[0] == "[")
        elif not is_furniture(line, before, grammars):
            yield line


def is_furniture(line: str, before: str, grammars: Sequence[Grammar]) -> bool:
    if PAGE_NUMBER.fullmatch(line):
        return not before or line[-1] != ")"
    if RUNNING_HEAD.fullmatch(line):
        return True
    return (not before or before.endswith(ENDED)) and any(each.pattern("byline").fullmatch(line) for each in grammars)


def paragraphs_of(lines: list[str], grammars: Sequence[Grammar]) -> Iterator[list[str]]:
    """An item of a list is a paragraph, and so is a short line that a capital follows."""
    paragraph: list[str] = []
    width, listing = max(map(len, lines), default=0), False
    for line in [*lines, ""]:
        bullet = BULLET.match(line)
        unwrapped = paragraph and not listing and line[:1].isupper() and is_unwrapped(paragraph[-1], line, width)
        if paragraph and (not line or bullet or unwrapped or starts_anew(paragraph[-1], line, grammars)):
            yield paragraph
            paragraph = []
        listing = bool(bullet or (listing and paragraph))
        if line:
            paragraph.append(line[bullet.end() :] if bullet else line)


def is_unwrapped(line: str, following: str, width: int) -> bool:
    """The next word would have fitted, and the line does not end as the middle of a sentence does."""
    fits = len(line) + len(following.partition(" ")[0]) + 1 < min(0.8 * width, SHORT)
    last = line.rpartition(" ")[2]
    return fits and not last.endswith(("-", ",")) and not (last.islower() and len(last) < 4)


def passages_of(lines: list[str], compounds: set[str], grammars: Sequence[Grammar]) -> Iterator[Passage]:
    """A line that stands alone as a name does, or is underlined, is a heading."""
    for paragraph in paragraphs_of(lines, grammars):
        if len(paragraph) > 1 and UNDERLINE.fullmatch(paragraph[1]):
            yield Passage("", paragraph[0], 1 if paragraph[1][0] == "=" else 2)
            paragraph = paragraph[2:]
        elif len(paragraph) == 1 and any(each.pattern("heading").fullmatch(paragraph[0]) for each in grammars):
            own = any(paragraph[0].lower() in grammar.words["own_sections"] for grammar in grammars)
            yield Passage("", paragraph[0], 2 if own else 1)
            continue
        text = joined(paragraph, compounds, grammars)
        yield Passage(text, quoted=text.startswith(">"))


def joined(lines: list[str], compounds: set[str], grammars: Sequence[Grammar]) -> str:
    """A hyphen at a line's end stays before a capital, beside a word that compounds have, or if seen elsewhere."""

    def mended(broken: re.Match[str]) -> str:
        left, right = broken.groups()
        within = broken.string[broken.start() - 1] == "-" and any(left in each.words["linking"] for each in grammars)
        after = broken.string[broken.end() : broken.end() + 1] == "-"
        linked = within or any(right in each.words["linking" if after else "second_parts"] for each in grammars)
        kept = linked or (not right.islower() and not (left + right).isupper()) or f"{left}-{right}" in compounds
        return f"{left}{'-' * kept}{right}"

    return BROKEN.sub(mended, "\n".join(lines)).replace("-\n", "-").replace("\n", " ").replace("\xad", "")
