"""Giving each mention its part: what is asked for, what is measured, what the rows are grouped by, and what narrows them."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark, Sense
from veridic.reasoning.mentions.joining import DEGREES, is_free
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, END, LIMIT, VALUE, Piece
from veridic.reasoning.phrases import NOTHING, Phrase, Test, merged

SIZES = ("quantity", "top", "bottom", "nth")
ANYWHERE = ("afterthought", "neutral", "empty", "unit", "than", "difference", "proportion", "times", "name_of")
"""Words that mean the same wherever they stand."""
KEYS = Mark("which", 0, 0)


class Unreadable(Exception):
    """These mentions make no question in this way."""


class Cast(Struct, frozen=True):
    filters: tuple[Piece, ...] = ()
    target: Piece | None = None
    """What is asked for, where there are no groups."""
    measure: Piece | None = None
    """What ranks the rows, or is worked out for each group."""
    key: Piece | None = None
    claims: tuple[Piece, ...] = ()
    words: tuple[Mark, ...] = ()
    whether: bool = False
    strain: int = 0

    @property
    def wants_keys(self) -> bool:
        return bool(self.key and (self.key.word("which", "wh", "how_many") or self.key.phrase.options))

    @property
    def is_computed(self) -> bool:
        return bool(self.measure or self.key or (self.target and self.target.word("aggregate", *DEGREES, *["how_many"] * (self.target.kind == CLASS))))


def casts(pieces: list[Piece], m: Meanings) -> Iterator[Cast]:
    try:
        for supplied in with_what_is_asked(with_rows(pieces, m), m):
            yield from Caster(supplied, m).casts()
    except Unreadable:
        return


def with_rows(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In "how many females" and "the most in Oslo", what is counted is the rows, though no noun names them."""
    found = []
    for piece in pieces:
        if piece.kind == END:  # "what do they average"
            piece = replace(piece, lead=tuple(replace(k, tag="afterthought") if k.tag == "aggregate" and k.value != "count" else k for k in piece.lead))
        own = piece.words("how_many", "aggregate", "which", *DEGREES, *SIZES)
        if own and not is_free(piece, m) and not (piece.kind == COLUMN and piece.phrase.tests) and not is_counted(piece):
            found.append(Piece(CLASS, own[0].start, own[-1].end, NOTHING, own))
            piece = replace(piece, lead=tuple(mark for mark in piece.lead if mark not in own))
        found.append(piece)
    return found


def is_counted(piece: Piece) -> bool:
    return piece.kind == CLASS and piece.is_fixed


def with_what_is_asked(pieces: list[Piece], m: Meanings) -> Iterator[list[Piece]]:
    """ "Who", "when" and "how much" stand for a mention. It may come later in the question, or be left to the schema."""
    at = next((at for at, piece in enumerate(pieces) if piece.word("wh", "how_much", "whose", "someone")), None)
    word = None if at is None else pieces[at].word("wh", "how_much", "whose", "someone")
    if at is None or word is None:
        yield pieces
        return
    if at and pieces[at].kind != END and (word.tag == "whose" or (word.tag == "wh" and word.value in ("place", "time"))):
        opened = [replace(mark, tag="neutral") if mark is word else mark for mark in pieces[at].lead]
        yield from with_what_is_asked([*pieces[:at], replace(pieces[at], lead=tuple(opened)), *pieces[at + 1 :]], m)
        return
    rest = [replace(each, lead=tuple(mark for mark in each.lead if mark is not word)) for each in pieces]
    kind = "number" if word.tag == "how_much" else word.value or "thing"
    asking = word if word.tag != "whose" else Mark("which", word.start, word.end)
    for place, piece in enumerate(rest):
        if is_free(piece, m) and answers(piece, kind, m) and not (piece.word("per", "each") or is_ranking(piece, kind)):
            yield [*rest[:place], piece.led(asking), *rest[place + 1 :]]
            return
    if kind in ("thing", "agent"):
        yield [Piece(CLASS, word.start, word.end, NOTHING, (asking,)), *rest]
    for piece in unsaid(kind, word, m) if kind not in ("thing", "number") else ():
        yield [piece.led(asking), *rest]


def is_ranking(piece: Piece, kind: str) -> bool:
    return bool(piece.word(*DEGREES)) and kind == "agent" and piece.kind == COLUMN


def answers(piece: Piece, kind: str, m: Meanings) -> bool:
    if kind == "thing":
        return m.is_noun(piece) or not piece.word(*DEGREES)
    if kind == "number":
        return m.is_number(piece)
    if piece.kind == CLASS:
        return kind == "agent" and bool(piece.word("be")) or (kind == "agent" and bool(piece.word("quantity", "top")))
    return any(m.sorts.usually((name, True), kind) for name in m.columns(piece))


def unsaid(kind: str, word: Mark, m: Meanings) -> Iterator[Piece]:
    """Each table or column of the kind that a question word asks for. Where several give answers, they must agree."""
    vocabulary, lexicon = m.lexicon.vocabulary, m.lexicon
    for table in m.view.tables:
        if kind == "agent" and any(vocabulary.is_a(name, kind) for name in lexicon.classes.table_kinds(table)):
            mark = Mark("noun", word.start, word.start, Sense(classes=(table,)))
            yield Piece(CLASS, word.start, word.end, Phrase(word.start, nouns=(mark,), strain=1))
    placing = {entry.path[0][0] for entry in lexicon.lookup(("in",), "prep")}
    for name, entry in lexicon.columns.items():
        role, nested = (name, True), lexicon.language.lists["nested_places"]
        if m.sorts.usually(role, kind) and not m.bridges.is_unspeakable(role) and (kind != "place" or name in placing):
            wider = next((at for at, each in enumerate(nested) if m.sorts.usually(role, each)), 0)
            mark = Mark("column", word.start, word.start, Sense((entry,)))
            yield Piece(COLUMN, word.start, word.end, Phrase(word.start, nouns=(mark,), strain=2 + wider))


class Caster:
    def __init__(self, pieces: list[Piece], m: Meanings) -> None:
        self.m, everything = m, [mark for piece in pieces for mark in piece.lead]
        self.found = {tag: [mark for mark in everything if mark.tag == tag] for tag in (*ANYWHERE, "all", "there", "a")}
        self.rival = next((piece for piece in pieces if piece.word("than")), None)
        opening = next((mark for mark in pieces[0].lead if mark.tag not in ("filler", "opener", "afterthought")), None)
        asks = any(mark.tag in ("wh", "which", "how", "how_many", "how_much") for mark in everything)
        self.whether = bool(opening and opening.tag in ("be", "do", "have", "whether") and not asks)
        self.words = [*self.found["neutral"], *self.found["empty"], *self.found["times"]]
        self.check_names(pieces)
        self.check_neighbours(pieces)
        self.pieces = [piece.without(*ANYWHERE) for piece in pieces]
        self.rival = self.rival and self.pieces[pieces.index(self.rival)]
        last = self.pieces.pop()
        self.words += [mark for mark in last.lead if mark.tag not in ("prep", "each")] + list(last.words("prep"))
        if last.kind != END or not self.pieces or self.rival is last:
            raise Unreadable

    def check_names(self, pieces: list[Piece]) -> None:
        """A number has no name, so "the name of the supplier" is not the supplier's id."""
        if any(piece.word("distinct") for piece in pieces) and any(piece.word("name_word") for piece in pieces):
            raise Unreadable
        if any(piece.word("name_of", "name_word") and self.m.is_number(piece) and not piece.is_fixed for piece in pieces):
            raise Unreadable

    def check_neighbours(self, pieces: list[Piece]) -> None:
        """Two nouns side by side are one name, and an adjective is about the noun after it."""
        for first, second in pairwise(pieces):
            if first.end != second.start or first.kind != COLUMN or not is_free(first, self.m) or self.m.pause(second.start):
                continue
            if second.kind == COLUMN and is_free(second, self.m) and not (self.m.is_verb(first) or self.m.is_verb(second)):
                if self.m.is_noun(first) and self.m.is_noun(second):
                    raise Unreadable
            if second.kind == CLASS and first.word(*DEGREES) and not self.m.is_verb(first) and not self.may_measure(first, second):
                raise Unreadable

    def may_measure(self, measure: Piece, things: Piece) -> bool:
        """Its own column does. So does a total that it has through other rows, as the top-selling product has."""
        adds = all(self.m.lexicon.meanings[name].has("adds") for name in self.m.columns(measure))
        phrasal = measure.end - measure.start > 1
        return not things.phrase.nouns or adds or phrasal or bool(owners(measure, self.m) & self.m.classes(things))

    def take(self, piece: Piece | None) -> Piece | None:
        if piece:
            self.pieces = [each for each in self.pieces if each is not piece]
        return piece

    def only(self, *tags: str) -> Piece | None:
        found = [piece for piece in self.pieces if piece.word(*tags)]
        if len(found) > 1:
            raise Unreadable
        return found[0] if found else None

    def worked(self, piece: Piece | None) -> Piece | None:
        """With "on average" and "in km", wherever they stood."""
        totals = [Mark("aggregate", each.start, each.end, each.value) for each in self.found["afterthought"]]
        if piece is None and (totals or self.found["unit"]):
            raise Unreadable
        return piece and piece.led(*totals, *self.found["unit"])

    def cast(self, **parts: Piece | tuple[Piece, ...] | bool | None) -> Cast:
        """Whatever has no part must narrow the rows down."""
        for piece in self.pieces:
            exists = piece.kind == CLASS or piece.word("not", "no", "without", "blank", "recorded", "a", "have")
            if self.m.is_verb(piece) and is_free(piece, self.m):
                exists = self.m.can_be_lacking(piece) and (exists or self.m.kind(piece) is Kind.DATE)
            if is_free(piece, self.m) and not (exists or self.is_had(piece)):
                raise Unreadable
            if piece.kind == CLASS and not (piece.phrase.nouns and not is_by(piece)):
                raise Unreadable
        return Cast(tuple(self.pieces), words=tuple(self.words), **{"whether": self.whether} | parts)  # type: ignore[arg-type]

    def is_had(self, piece: Piece) -> bool:
        return any(mark.value == "with" for mark in piece.words("prep")) and piece.phrase.plural

    def casts(self) -> Iterator[Cast]:
        if self.found["proportion"]:
            yield self.proportion()
        elif self.found["difference"] or self.rival:
            yield from self.comparison()
        elif any(piece.word("top", "bottom") for piece in self.pieces):
            self.rank_by_what_follows()
            yield from self.ranking()
        elif key := self.take(self.only("per", "each")):
            yield from self.table(key)
        elif self.only(*DEGREES):
            yield from self.ranking()
        elif self.whether:
            yield self.claim(None)
        else:
            yield from self.plain()

    def focus(self, *others: Piece | None) -> Piece | None:
        """What the question word belongs to, or else the first noun."""
        free = [piece for piece in self.pieces if is_free(piece, self.m) and piece not in others]
        asked = [piece for piece in free if piece.word("which", "wh", "how", "how_many", "how_much", "someone")]
        worked = [piece for piece in free if piece.word("aggregate")]
        amounts = [piece for piece in free if self.m.is_number(piece)] * bool(self.found["afterthought"])
        nouns = [piece for piece in free if not piece.word("not", "no", "without", "blank")]
        first = next(iter(asked + worked + amounts + nouns), None)
        if first and first.kind == CLASS and not first.phrase.nouns and first.word("which", "wh"):
            verb = next((piece for piece in free if self.m.is_verb(piece) and not piece.word(*DEGREES)), None)
            if verb and first.word("which") and not self.m.is_flag(verb):  # "what did it weigh"
                self.pieces.remove(first)
                self.words += first.lead
                return verb
        return first

    def plain(self) -> Iterator[Cast]:
        target = self.take(self.focus())
        if target is None and not any(piece.kind != VALUE or not self.m.classes(piece) for piece in self.pieces):
            raise Unreadable
        bounded = [p for p in self.pieces if p.phrase.tests and (is_counted(p) or p.word("aggregate") or self.m.kind(p) in TERMS)]
        bounded = [piece for piece in bounded if self.m.quantities(piece) or piece.word("aggregate")]
        if target and bounded:
            measure = self.worked(self.take(bounded[0]))
            yield self.cast(key=as_key(target), measure=measure)
            return
        if target and self.found["afterthought"] and not self.m.is_number(target) and self.found["afterthought"][0].value != "sum":
            limited = self.take(next((each for each in self.pieces if each.phrase.tests and each.kind == COLUMN), None))
            yield self.cast(key=as_key(target), measure=self.worked(limited))
            return
        yield self.cast(target=self.worked(target))

    def table(self, key: Piece) -> Iterator[Cast]:
        """Average price per category. "Per" the rows themselves, it is just the average."""
        measure = self.take(self.only(*DEGREES) or self.focus())
        if self.whether or not measure or key.is_fixed:
            raise Unreadable
        if key.kind == CLASS and measure.word("aggregate") and key.word("per") and self.m.classes(key) & owners(measure, self.m):
            self.words += [Mark("neutral", mark.start, mark.end) for mark in key.words("per")]
            self.pieces.append(key.without("per"))
            yield self.cast(target=self.worked(measure))
        else:
            yield self.cast(key=key, measure=self.worked(measure))

    def rank_by_what_follows(self) -> None:
        """Top 3 genres by number of tracks."""
        rank = self.only("top", "bottom")
        if rank and not self.only(*DEGREES):
            way = Mark("superlative", 0, 0, "high" if rank.word("top") else "low")
            later = [piece for piece in self.pieces if is_free(piece, self.m) and piece.start > rank.start]
            measure = later[0] if later else rank
            by = [Mark("neutral", mark.start, mark.end) for mark in measure.words("per")]
            way = replace(way, tag="most") if measure.kind == CLASS else way
            self.pieces[self.pieces.index(measure)] = measure.without("per").led(way, *by)

    def choice(self) -> Piece | None:
        """In "which is older, Ada or Bob", the two are what is asked for."""
        listed = [piece for piece in self.pieces if piece.phrase.options and piece.phrase.word("or") and not piece.word("either")]
        return listed[-1] if listed and all(option.name for option in listed[-1].phrase.options) else None

    def ranking(self) -> Iterator[Cast]:
        m, measure = self.m, self.only(*DEGREES)
        if not measure or self.only("per", "each"):
            raise Unreadable
        degree = measure.word(*DEGREES)
        assert degree
        if degree.tag == "most_common":
            yield self.commonest(measure)
            return
        choice = self.choice() if degree.tag in ("comparative", "sooner") or self.whether or m.pause((self.choice() or measure).start) else None
        if degree.tag in ("comparative", "sooner") and not choice and not measure.word("which", "wh"):
            choice = None
        focus = self.focus(measure)
        if measure.kind == CLASS and degree.tag in ("in_time", "in_order", "sooner"):
            measure, focus = self.in_time(measure, focus)
        elif measure.kind == COLUMN and self.is_value_wanted(measure, focus) and not choice:
            if self.whether:
                raise Unreadable
            yield self.cast(target=self.worked(self.take(measure)))
            return
        else:
            self.take(measure)
        if self.whether and not choice:
            yield self.claim(measure)
            return
        self.take(focus)
        sizes = [*measure.words(*SIZES), *(mark for each in (focus, *self.pieces) if each for mark in each.words(*SIZES))]
        self.pieces = [piece.without(*SIZES) for piece in self.pieces]
        measure, focus = measure.without(*SIZES), focus and focus.without(*SIZES)
        if choice:
            yield self.cast(key=as_key(self.chosen(focus, choice)), measure=self.worked(measure), whether=False)
        elif self.ranks_rows(measure, focus):
            yield self.cast(target=self.worked(focus), measure=measure.led(*sizes))
        elif focus and (focus.phrase.nouns or measure.kind == COLUMN):
            own_size = not m.is_noun(measure) and measure.kind == COLUMN and not m.is_verb(measure) and m.is_unique(focus)
            if own_size or (degree.tag == "comparative" and focus.kind == CLASS):
                raise Unreadable
            yield self.cast(key=as_key(focus.led(*sizes)), measure=self.worked(measure))

    def is_value_wanted(self, measure: Piece, focus: Piece | None) -> bool:
        """ "The highest salary in Sales" is a salary, and "the oldest in Sales" is someone."""
        asked = measure.word("how", "how_much", "how_many") or (self.m.is_noun(measure) and not self.m.is_verb(measure))
        leads = focus is None or (measure.start < focus.start and not focus.word("which", "wh", "how", "how_many", "how_much"))
        modifies = focus is not None and measure.end == focus.start and not measure.word("how")
        return bool(asked) and leads and not modifies and self.m.is_ordered(measure)

    def in_time(self, rows: Piece, focus: Piece | None) -> tuple[Piece, Piece | None]:
        """The latest order; who was hired first."""
        self.pieces[self.pieces.index(rows)] = bare = rows.without(*DEGREES)
        dated = next((p for p in self.pieces if self.m.is_verb(p) and not p.is_fixed and self.m.is_ordered(p)), None)
        measure = self.take(dated) or Piece(LIMIT, rows.start, rows.start, Phrase(rows.start))
        if not bare.phrase.nouns and (focus or self.choice()):
            self.words += bare.lead
            self.pieces.remove(bare)
        return measure.led(*rows.words(*DEGREES)), self.focus()

    def ranks_rows(self, measure: Piece, focus: Piece | None) -> bool:
        """Rather than groups of them."""
        m = self.m
        if measure.kind == CLASS or measure.word("aggregate") and measure.word("aggregate").value != "count":  # type: ignore[union-attr]
            return False
        if measure.kind == COLUMN and (not m.is_ordered(measure) or self.found["afterthought"] and not m.is_number(focus or measure)):
            return False
        if measure.kind == LIMIT or focus is None or not m.is_number(measure):
            return True
        own = owners(measure, m)
        if focus.kind == CLASS and (not focus.phrase.nouns or m.classes(focus) & own):
            return True
        rows_named = any(piece.kind == CLASS and m.classes(piece) & own and (not piece.phrase.plural or measure.end == piece.start and not self.found["afterthought"]) for piece in self.pieces)
        modifies = any(measure.end == piece.start for piece in self.pieces) and not self.found["afterthought"]
        return rows_named or modifies or bool(focus.word("how", "how_much", "how_many", "aggregate")) or m.is_verb(focus)

    def chosen(self, focus: Piece | None, choice: Piece) -> Piece:
        self.pieces = [piece for piece in self.pieces if piece.start != choice.start]
        if focus is None:
            return choice
        if focus.phrase.nouns and not self.m.fits(focus, choice):
            self.pieces.append(focus.without("which", "wh"))
            return choice.led(*focus.words("which", "wh"))
        kind = COLUMN if focus.kind == COLUMN else choice.kind
        return Piece(kind, choice.start, choice.end, merged(choice.phrase, focus.phrase) or NOTHING, focus.lead + choice.lead)

    def commonest(self, piece: Piece) -> Cast:
        """The most common colour; which colour is the most common."""
        self.take(piece)
        degree, sizes = piece.words("most_common"), piece.words(*SIZES)
        key = piece.without("most_common", *SIZES) if piece.phrase.nouns else self.take(self.focus())
        if not key:
            raise Unreadable
        most = [Mark("most", mark.start, mark.end, mark.value) for mark in degree]
        rest = piece.without("most_common", *SIZES).lead * (not piece.phrase.nouns)
        return self.cast(key=as_key(key.led(*sizes, *rest)), measure=Piece(CLASS, piece.start, piece.start, NOTHING, tuple(most)))

    def claim(self, measure: Piece | None) -> Cast:
        """Is X a Y? With nothing named to say it of: is there any?"""
        if choice := self.choice():
            if not self.found["a"] or not self.m.names(choice):
                self.whether = False
                return self.cast(target=self.take(choice), measure=measure)
        bounded = next((piece for piece in self.pieces if piece.word("aggregate") or is_counted(piece)), None)
        if bounded:
            limit = self.take(next((p for p in self.pieces if p.kind == LIMIT and p.phrase.tests), None)) if not bounded.is_fixed else None
            self.take(bounded)
            phrase = merged(bounded.phrase, limit.phrase) if limit else bounded.phrase
            if not (phrase and phrase.tests):
                raise Unreadable
            return self.cast(target=self.worked(replace(bounded, phrase=phrase).led(*(limit.lead if limit else ()))))
        self.worked(None)
        subject = next((piece for piece in self.pieces if piece.kind == VALUE and self.m.classes(piece)), None)
        start = measure.end if measure else subject.start if subject else None
        if measure:
            start = next((piece.start for piece in self.pieces if piece.start >= measure.end), measure.end)
        if start is not None and not self.found["there"] and (claims := tuple(p for p in self.pieces if p.start > start)):
            return self.cast(claims=claims, measure=measure)
        some = self.found["there"] or self.found["a"] or not any(piece.phrase.tests for piece in self.pieces)
        if self.found["all"] or measure or not some or len(self.pieces) < 2 and not self.found["there"] and not self.found["a"]:
            raise Unreadable
        return self.cast()

    def proportion(self) -> Cast:
        """What percentage of the first are the second? With no verb between them, the first is the part."""
        self.words += self.found["proportion"]
        self.pieces = [each for each in self.pieces if each.phrase.nouns or each.is_fixed or self.words.extend(each.lead)]
        verbs = [mark.start for mark in self.found["neutral"]]
        verbs += [mark.start for piece in self.pieces for mark in piece.words("be", "do", "have", "that")]
        verbs += [piece.start for piece in self.pieces if self.m.is_verb(piece) or any(mark.tag == "verb" for mark in piece.phrase.nouns)]
        split = min((at for at in verbs if at > self.pieces[0].start), default=None) if self.pieces else None
        measure = self.take(next((piece for piece in self.pieces[:2] if is_free(piece, self.m) and self.m.is_number(piece)), None))
        fixed = [piece for piece in self.pieces if piece.kind != CLASS]
        claims = tuple(fixed[:1] if split is None else (piece for piece in self.pieces if piece.end > split))
        if not claims or self.rival or self.only("per", "each", *DEGREES):
            raise Unreadable
        self.worked(None)
        return self.cast(claims=claims, target=measure, whether=True)

    def comparison(self) -> Iterator[Cast]:
        """Are A heavier than B? How many more A than B? The difference between A and B; those heavier than B."""
        m, rival = self.m, self.rival
        if rival is None:
            pair = self.take(next((piece for piece in self.pieces if len(piece.phrase.options) == 2), None))
            measure = self.take(self.focus())
            self.words += self.found["difference"]
            if not (pair and measure):
                raise Unreadable
            key = pair.without("between").led(*(Mark("neutral", each.start, each.end) for each in pair.words("between")))
            yield self.cast(key=key, measure=self.worked(measure.led(Mark("comparative", 0, 0, "high"))), whether=True)
            return
        measure = self.only("comparative", "sooner")
        if not measure or self.only("per", "each") or rival is measure:
            raise Unreadable
        if not measure.phrase.nouns:  # "is the average delay higher at A than at B"
            amount = next((p for p in self.pieces if is_free(p, m) and p.phrase.nouns and (m.is_ordered(p) or p.word("aggregate"))), None)
            if amount:
                self.pieces.remove(measure)
                self.pieces[self.pieces.index(amount)] = measure = amount.led(*measure.lead)
        twin = next((p for p in self.pieces if p is not rival and p.is_fixed and m.are_alike(p, rival)), None)
        how = measure.word("how_many", "how_much")
        self.take(rival)
        if twin and (self.whether or how):
            self.take(twin), self.take(measure)
            nouns = twin.phrase.nouns or rival.phrase.nouns
            options = tuple(replace(each.phrase, nouns=(), about=()) for each in (twin, rival))
            extra = [Mark("neutral", mark.start, mark.end) for mark in rival.phrase.nouns if mark not in nouns]
            key = Piece(COLUMN if COLUMN in (twin.kind, rival.kind) else twin.kind, twin.start, twin.end, Phrase(twin.start, nouns=nouns, options=options), twin.lead + rival.lead)
            self.words += [*extra, *self.found["than"], *([Mark("difference", how.start, how.end, "signed")] if how else [])]
            for again in [p for p in self.pieces if p.start > rival.start - 3 and is_free(p, m) and p.phrase.nouns and (m.columns(p) & m.columns(measure) or p.kind == CLASS)]:
                self.pieces[self.pieces.index(again)] = again if again.kind == CLASS else unreadable_piece()
            yield self.cast(key=key, measure=self.worked(measure.without("how_many", "how_much")), whether=True)
        elif measure.kind == COLUMN and not self.whether and not measure.word("aggregate"):
            degree = measure.word("comparative", "sooner")
            assert degree
            test = Test(">" if degree.value == "high" else "<", rival.phrase.saying(*rival.words("prep")), (degree, *self.found["than"]))
            self.pieces[self.pieces.index(measure)] = replace(measure.without("comparative", "sooner"), phrase=measure.phrase.tested(test))
            yield self.cast(target=self.worked(self.take(self.focus())))


def is_by(piece: Piece) -> bool:
    """ "By airline" groups, and never just says that there is one."""
    return any(mark.value == "by" for mark in piece.words("prep")) and not piece.word("a", "not") and not piece.is_fixed


TERMS = (Kind.TEXT, Kind.THING)


def unreadable_piece() -> Piece:
    raise Unreadable


def as_key(piece: Piece) -> Piece:
    return piece if piece.word("which", "wh", "how_many") else piece.led(KEYS)


def owners(piece: Piece, m: Meanings) -> set[str]:
    return {m.view.relations[name].owner for name in m.columns(piece)}
