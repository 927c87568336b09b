"""A question in another language, as the English questions that it may be in one store."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.lessons import Lesson
from veridic.facts.spelling import folded
from veridic.language.glossing.glossary import CONTENT, Glossary, Sense
from veridic.language.glossing.items import Item, inflected
from veridic.language.glossing.pieces import NAME, UNKNOWN, Piece, Span, pieces_of, plain, rows_of
from veridic.language.glossing.rules import rewritten
from veridic.language.marking.marker import Marker
from veridic.language.marks import WORDINGS, Mark, Question
from veridic.language.names import Closeness
from veridic.language.tokens import QUOTED, normal

IDLE = 2
"""What it costs to take a sense that means nothing in the store, where another does."""
STEM = 4
"""Stored values that share so many first letters with a word are taken for its other genders."""
OPERATORS = ("aggregate", "superlative", "in_time", "distinct", "difference", "proportion")
NOMINAL = ("noun", "class", "kind")
ASKS = Piece(0, 0, [plain("", "asks")])
TAKEN_AS_IS = (NAME, UNKNOWN, "sign", "comma")


class Glossed(Struct, frozen=True):
    glossary: Glossary
    text: str
    pieces: list[Piece]
    is_foreign: bool
    """Its words are plainly that language's, rather than English."""

    def typed(self, piece: Piece) -> str:
        return self.text[piece.start : piece.end]

    def having(self, *classes: str) -> list[str]:
        return list(dict.fromkeys(self.typed(piece) for piece in self.pieces if piece.is_only(*classes)))

    def is_order(self) -> bool:
        """Whether it opens with a verb that asks for something to be done."""
        opening = next((piece for piece in self.pieces if not piece.is_only("opener", "filler", "comma")), None)
        return bool(opening and any(sense.word_class == "order" for sense in opening.senses))

    def glosses(self) -> Iterator[tuple[int, str]]:
        """Each with its cost, the cheapest first."""
        asks = re.search(self.glossary.grammar["asking"], self.text, re.IGNORECASE)
        rows = rows_of([ASKS] * bool(asks) + self.pieces, self.glossary.grammar["apart"])
        return rewritten(rows, self.glossary.question_rules)

    def sources(self, english: str) -> list[str]:
        """The words that were typed for some English of a gloss."""
        wanted = f" {folded(english)} "
        found = [
            piece
            for piece in self.pieces
            if any(" {} ".format(folded(each.item.text).strip('"')) in wanted for each in piece.senses)
        ]
        return [self.typed(piece) for piece in found if len(found) == 1 or not piece.senses[0].item.has("det")]


def is_whole(name: Mark) -> bool:
    return bool(name.value.closeness < Closeness.PART)


def is_phrase(span: range, lesson: Lesson) -> bool:
    """A taught noun of several words."""
    return len(span) > 1 and lesson.kind != "denial" and any(each.frame in NOMINAL for each in lesson.targets)


class Glosser:
    def __init__(self, glossary: Glossary, marker: Marker) -> None:
        self.glossary, self.marker, self.lexicon = glossary, marker, marker.lexicon
        self.marks = lru_cache(1 << 14)(self.find_marks)

    def gloss(self, text: str) -> Glossed:
        text = normal(text)
        question = self.marker.mark(text)
        pieces = pieces_of(text, self.glossary, self.names(question))
        stressed = {question.tokens[at].start for at in question.stressed}
        pieces = list(self.with_unknown_names(pieces, text, stressed))
        foreign = self.is_foreign(question, pieces)
        return Glossed(self.glossary, text, [self.weighed(each, text, stressed) for each in pieces], foreign)

    def names(self, question: Question) -> list[Span]:
        """What is quoted, then the longest taught nouns and stored names that are not just words of the language."""
        spans = [match.span() for match in QUOTED.finditer(question.text)]
        taught = [Mark("taught", span.start, span.stop) for span, each in question.lessons if is_phrase(span, each)]
        for mark in sorted([*taught, *question.all("name")], key=lambda mark: mark.start - mark.end):
            start, end = question.tokens[mark.start].start, question.tokens[mark.end - 1].end
            if (mark in taught or self.is_name(question, mark)) and not any(
                start < last and first < end for first, last in spans
            ):
                inside = question.text[start:end]
                spans.append((start, end + (inside.count("(") > inside.count(")") and question.text[end:][:1] == ")")))
        return spans

    def is_name(self, question: Question, mark: Mark) -> bool:
        """One word is left to be weighed against its senses. Several must be the whole name, or have capitals."""
        if mark.end - mark.start == 1:
            return False
        pieces = pieces_of(question.words(mark.start, mark.end), self.glossary)
        worded = [piece.is_only(UNKNOWN) or any(s.word_class in CONTENT for s in piece.senses) for piece in pieces]
        capitals = question.stressed.intersection(range(mark.start, mark.end))
        if not is_whole(mark):
            return (worded[0] or mark.start in capitals) and (worded[-1] or mark.end - 1 in capitals)
        if len(pieces) == 1 and worded[0] and not pieces[0].is_only(UNKNOWN):
            return False
        opens_small = not worded[0] and mark.start not in capitals and sum(worded) == 1 and not capitals
        if opens_small and any(self.is_wording(sense.item.text) for sense in pieces[-1].senses):
            return False  # "the town" is a town, though some film is called that
        return bool(capitals) or any(worded) or any(not piece.senses[0].item.text.isalpha() for piece in pieces)

    def with_unknown_names(self, pieces: list[Piece], text: str, stressed: set[int]) -> Iterator[Piece]:
        """A run of capitals is a name, whatever its words mean."""

        def is_capital(piece: Piece) -> bool:
            opens = not piece.start and piece.is_only(UNKNOWN) and text[0].isupper()
            return (opens or piece.start in stressed) and not piece.is_only(NAME)

        for capital, group in groupby(pieces, is_capital):
            run = list(group)
            start, end = run[0].start, run[-1].end
            if capital and run[0].end < end and not any(piece.is_only("unit", "proper") for piece in run):
                run = [Piece(start, end, [plain(text[start:end], NAME)])]
            yield from run

    def is_foreign(self, question: Question, pieces: list[Piece]) -> bool:
        """Names have no vote, and nor has a word of both languages, or a small word that may begin a name."""
        text, own, english = question.text, 0, 0
        known = {question.tokens[at].start for at in question.known}
        for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
            typed = text[piece.start : piece.end]
            words = re.findall(r"[^\W\d_]{2,}", typed.lower())
            if piece.is_only(NAME) or not words or (piece.start and typed[0].isupper() and not text.isupper()):
                continue
            shared = piece.start in known and all(map(self.lexicon.vocabulary.is_plain_word, words))
            if piece.is_only(UNKNOWN):
                english += shared and not self.stored(typed)
            elif not (piece.is_only("det", "prep") and following and self.is_strange(following, text)):
                own += not (shared or (typed.isascii() and self.is_wording(typed)))
        return own > english + bool(english)

    def is_strange(self, piece: Piece, text: str) -> bool:
        return piece.is_only(UNKNOWN, NAME) and not self.stored(text[piece.start : piece.end])

    def weighed(self, piece: Piece, text: str, stressed: set[int]) -> Piece:
        """The piece with the senses that it has in this store, ranked afresh."""
        typed, capital = text[piece.start : piece.end], piece.start in stressed
        if piece.is_only(UNKNOWN):
            return replace(piece, senses=self.passed_through(typed, capital) or piece.senses)
        if piece.is_only(NAME) and self.is_taught(typed):
            return replace(piece, senses=[plain(typed, "noun", "taught")])
        if piece.is_only(*TAKEN_AS_IS):
            return piece
        content = any(sense.word_class in CONTENT for sense in piece.senses)
        naming = piece.is_only(*CONTENT) and any(sense.may_be_value for sense in piece.senses)
        stored = [mark for mark in self.stored(typed) if capital or (naming and is_whole(mark))]
        senses = [sense for sense in piece.senses if self.is_of_use(sense, bool(stored), capital)]
        if capital and (stored or not senses or not (content or piece.is_only("unit", "month", "noun", "label"))):
            kept = [replace(sense, rank=1) for sense in senses if stored and sense.word_class == "noun"]
            return replace(piece, senses=[plain(typed, NAME), *kept])
        if any(sense.word_class in self.glossary.grammar["likeliest"] for sense in senses):
            senses = [replace(sense, rank=sense.rank + (sense.word_class in CONTENT)) for sense in senses]
        senses += self.as_taught(typed, piece)
        cell_first = stored and not any(sense.word_class == "noun" for sense in senses)
        ranks = [-1] * bool(cell_first) + sorted({sense.rank for sense in senses})
        found = [replace(self.tagged(sense, capital), rank=ranks.index(sense.rank)) for sense in senses]
        idle = (each for each in piece.senses if each.item not in {sense.item for sense in senses})
        found += [replace(self.tagged(each, False), rank=each.rank + IDLE * bool(senses or stored)) for each in idle]
        return replace(piece, senses=found + self.as_stored(typed, piece) * bool(stored))

    def is_taught(self, typed: str) -> bool:
        taught = self.lexicon.taught
        words = taught.words(typed) if taught.lessons else ()
        return any(is_phrase(range(len(words)), each) for each in taught.holding(taught.called_up(words)))

    def as_taught(self, typed: str, piece: Piece) -> list[Sense]:
        """The store may have a meaning of its own for the word, as long as it is not that of an English one."""
        senses = (mark.value for mark in self.marks(typed) if mark.tag in WORDINGS)
        if self.lexicon.vocabulary.is_word(folded(typed)) or not any(each.entries or each.classes for each in senses):
            return []
        own = (each for each in piece.senses if each.word_class in CONTENT and not each.rank)
        return [replace(each, item=Item(typed, each.item.tags)) for each in own]

    def as_stored(self, typed: str, piece: Piece) -> list[Sense]:
        """A word that a cell holds keeps its part in the sentence, and takes in its other genders."""
        roles = {tag for sense in piece.senses for tag in sense.item.tags & {"noun", "adjective", "plural"}}
        covering = (each for each in piece.senses if not each.item.has(self.glossary.grammar["marked"]))
        things = (term for each in covering for mark in self.stored(each.item.text) for term in mark.value.things)
        names = sorted(set(map(self.lexicon.view.name, things)))
        akin = [name for name in names if folded(name)[:STEM] == folded(typed)[:STEM]]
        return [plain(" or ".join(akin) if len(akin) > 1 else typed, NAME, "value", *roles)]

    def passed_through(self, typed: str, capital: bool) -> list[Sense]:
        """A word that the glossary lacks stays as it is, if it is a name or the store gives it a meaning."""
        if self.is_wording(typed) and not capital:
            return [plain(typed, "noun", "taught")]
        return [plain(typed, NAME)] * bool(capital or self.stored(typed) or not typed.isalpha())

    def is_of_use(self, sense: Sense, stored: bool, capital: bool) -> bool:
        """A title is never translated, and nor is a word that is itself stored."""
        if sense.word_class not in CONTENT or self.is_wording(sense.item.text) or self.is_operator(sense):
            return True
        names = [] if stored else self.stored(sense.item.text)
        return any(sense.word_class in ("proper", "origin") or self.is_category(mark, capital) for mark in names)

    def is_operator(self, sense: Sense) -> bool:
        """ "Average" and "highest" mean the same in every store."""
        forms = [sense.item.text, *[inflected(sense.item.base, "superlative")] * (sense.word_class == "adjective")]
        return any(tag in OPERATORS for form in forms for tag, _ in self.marker.language.phrases.get((form,), ()))

    def is_category(self, name: Mark, capital: bool) -> bool:
        """A stored name that says what sort of thing something is, and so may be reached through its English."""
        classes, tables = self.lexicon.classes, self.lexicon.bearers(name.value.things).tables
        sorts = (table and not any(classes.is_of_kind(table, kind) for kind in ("work", "person")) for table in tables)
        return bool(name.value.classifies) or any(sorts) or not (capital or any(tables))

    def tagged(self, sense: Sense, capital: bool) -> Sense:
        """With what only English knows: whether it is a word for people, and whether it is a name here."""
        item, vocabulary = sense.item, self.lexicon.vocabulary
        if sense.word_class not in CONTENT:
            return sense
        kinds = vocabulary.kind_nouns.get(tuple(item.base.split()), {})
        tags = {"person"} if any(vocabulary.is_a(kind, "person") for kind in kinds) else set()
        named = sense.word_class in ("proper", "origin") or (capital and not self.is_wording(item.text))
        tags |= {"value"} if named or (self.stored(item.text) and not self.is_wording(item.text)) else set()
        text = item.text.title() if named else item.text
        return replace(sense, item=Item(text, item.tags | tags, text if named else item.base))

    def find_marks(self, text: str) -> list[Mark]:
        """Those that cover the whole of it."""
        question = self.marker.mark(text)
        return [mark for marks in question.marks[0].values() for mark in marks if mark.end == len(question.tokens)]

    def stored(self, text: str) -> list[Mark]:
        """The stored names that the whole of it is."""
        return [mark for mark in self.marks(text) if mark.tag == "name"]

    def is_wording(self, text: str) -> bool:
        """Whether the store has a relation, a column or a class for it."""
        marks = self.marks(text)
        senses = (mark.value for mark in marks if mark.tag in (*WORDINGS, "column", "deed"))
        return any(sense.entries or sense.classes or sense.light for sense in senses) or any(
            mark.tag in ("neutral", "directed") for mark in marks
        )
