"""The ways in which one link could be made of hops. They come from the schema, never from the facts that exist."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from veridic.facts.values import Kind
from veridic.facts.view import Role
from veridic.language.entries import Entry, Path, end_of, reverse
from veridic.language.forms import Rank
from veridic.language.marks import Mark
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.grounding import cells, frames
from veridic.reasoning.grounding.bridges import Bridges, is_spelt
from veridic.reasoning.phrases import CELL, GROUP, MEASURE, SAME, Link, Phrase
from veridic.reasoning.readings import Cite, Step

Way = tuple[Step, ...]


class Ways:
    def __init__(self, sorts: Sorts, bridges: Bridges) -> None:
        self.sorts, self.lexicon, self.bridges = sorts, sorts.lexicon, bridges
        self.worded_by = cache(lambda preposition: self.lexicon.lookup((preposition,), "prep"))

    def of(self, link: Link, near: Phrase, arrival: Role | None, leeway: int) -> list[Way]:
        """`arrival` is the role that the near phrase already has. With no `leeway`, every hop has a word."""
        if SAME in (link.near, link.far) or self.bridges.places.is_in_itself(link, near):
            return [()]
        if link.loose and (ways := list(self.loosely(link, near))):
            return ways
        if MEASURE in (link.near, link.far):
            return list(self.measured(link, near))
        if CELL in (link.near, link.far):
            return []
        if is_spelt(link.phrase) and not link.phrase.nouns:
            return [(Step(path),) for path in self.bridges.across(link, near, arrival)]
        ways = list(self.by_verb(link, near)) if link.word else []
        if frames.is_light(link) or (link.aside and not ways):
            ways += self.by_nouns(link, near)
            ways += self.by_preposition(link, near, arrival) if leeway else ()
        return ways

    def loosely(self, link: Link, near: Phrase) -> Iterator[Way]:
        """From a row to the column that a phrase's words name, in its own table or in one that it is linked with."""
        from_row = link.near != CELL
        holder, row = (link.phrase, near) if from_row else (near, link.phrase)
        if link.far == GROUP and holder.options and self.bridges.are_rows_of(holder, row):
            yield ()
        for name, cites in (
            cells.wordings(holder, self.lexicon).items() if {link.near, link.far} & {CELL, GROUP} else ()
        ):
            for bridge in self.bridges.to_column(row, name, link):
                period = (
                    self.sorts.value_kind((name, True)) is Kind.DATE
                    and not cells.said_words(cites)
                    and cites[0][0].value.kinds
                )
                if period and not self.bridges.is_near((*bridge, (name, False))):
                    continue
                way = (*[Step(bridge)] * bool(bridge), Step(((name, False),), cites))
                yield way if from_row else tuple(Step(reverse(step.path), step.cites) for step in reversed(way))
        if link.far == GROUP and all(noun.value.classes for noun in holder.nouns):
            yield from self.by_preposition(link, near, None)

    def measured(self, link: Link, near: Phrase) -> Iterator[Way]:
        assert link.word
        for entry in link.word.value.entries:
            yield from ((Step(path, ((link.word, entry),)),) for path in frames.measure_paths(entry, link))

    def nouns(self, link: Link, near: Phrase) -> list[tuple[Cite, Path, bool]]:
        """Each relation that a noun at either end names, as a path along the link, and whether it is the near end."""
        ours = [((noun, entry), reverse(entry.path), True) for noun in near.nouns for entry in noun.value.entries]
        return ours + [((noun, entry), entry.path, False) for noun in link.phrase.nouns for entry in noun.value.entries]

    def by_verb(self, link: Link, near: Phrase) -> Iterator[Way]:
        """directed X; the genre that X plays; the country that X was born in."""
        assert link.word
        nouns = self.nouns(link, near)
        for entry in link.word.value.entries:
            for path in frames.verb_paths(entry, link, self.sorts):
                agreeing = {cite[0]: cite for cite, own, _ in nouns if own == path}
                if entry.form.frame == "verb" or agreeing:
                    yield (step := Step(path, ((link.word, entry), *agreeing.values())),)
                    if agreeing and any(map(self.sorts.places, (path[0], end_of(path)))):
                        yield from self.bridges.extended(step, link, near)
                if entry.form.frame == "verb" and not agreeing:
                    yield from self.within(Step(path, ((link.word, entry),)), nouns)
                    yield from self.bridges.extended(Step(path, ((link.word, entry),)), link, near)

    def within(self, step: Step, nouns: list[tuple[Cite, Path, bool]]) -> Iterator[Way]:
        """To be born in a city is to be born in its country."""
        for cite, path, is_near in nouns:
            place = step.start if is_near else step.end
            contains = any("contains" in self.lexicon.vocabulary.kind_flags[kind] for kind in cite[0].value.kinds)
            already = any(self.sorts.usually(place, kind) for kind in cite[0].value.kinds)
            if contains and not already and self.sorts.usually(place, "place"):
                yield (Step(path, (cite,)), step) if is_near else (step, Step(path, (cite,)))

    def by_nouns(self, link: Link, near: Phrase) -> Iterator[Way]:
        """director of X; what genre X is in; the actors of the director X."""
        found: dict[bool, list[Step]] = {True: [], False: []}
        for cite, path, is_near in self.nouns(link, near):
            slots = (link.near, link.far) if is_near else (link.far, link.near)
            if self.is_rather_a_class(*cite) and slots[1] not in frames.OWNING:
                continue
            if frames.noun_fits(cite[1], *slots, near if is_near else link.phrase, self.sorts):
                preps = [prep for prep, own in self.prepositions(link) if own == path]
                if preps or not (self.wants_other_preposition(link, path) or self.is_inside_out(link, path)):
                    found[is_near].append(Step(path, (cite, *preps[:1])))
        for step in found[True] + found[False]:
            yield (step,)
            yield from self.bridges.extended(step, link, near)
        for first, second in (
            product(found[True], found[False])
            if link.phrase.name or near.name or GROUP in (link.near, link.far)
            else ()
        ):
            if first.path != reverse(second.path) and self.sorts.fit(first.end, second.start) is Fit.YES:
                yield first, second

    def is_rather_a_class(self, noun: Mark, entry: Entry) -> bool:
        """The museums in a city are those of that class, though a painting's museum is where it hangs."""
        return entry.rank is Rank.LOOSE and any(key not in self.sorts.view.tables for key in noun.value.classes)

    def prepositions(self, link: Link) -> Iterator[tuple[Cite, Path]]:
        for slot in (link.near, link.far):
            for entry in self.worded_by(slot):
                mark = link.mark("prep") or Mark("prep", 0, 0, slot)
                yield from (((mark, entry), path) for path in frames.prep_paths(entry, link))

    def wants_other_preposition(self, link: Link, path: Path) -> bool:
        """ "From the airport" is not the airport that is the destination. The "to" of "belong to" is no such word."""
        if link.word and frames.is_light(link):
            return False
        opposite = next((b for a, b in (("from", "to"), ("to", "from")) if a in (link.near, link.far)), "")
        return any(entry.path in (path, reverse(path)) for entry in self.worded_by(opposite))

    def is_inside_out(self, link: Link, path: Path) -> bool:
        """A district in a county is not the district that the county is in."""
        hop = path[0] if link.near == "in" else end_of(path)
        return "in" in (link.near, link.far) and self.sorts.places(hop)

    def by_preposition(self, link: Link, near: Phrase, arrival: Role | None) -> Iterator[Way]:
        """albums by X; a midfielder; and where no word names the relation, the shortest bridges."""
        for cite, path in self.prepositions(link):
            yield (step := Step(path, (cite,)),)
            if not self.sorts.view.relations[path[0][0]].owner:
                yield from self.bridges.extended(step, link, near)
        yield from ((Step(path),) for path in self.bridges.across(link, near, arrival))
