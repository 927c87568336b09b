"""A program, and a reply, in the language that the question was asked in."""

import re
import tomllib
from collections.abc import Sequence

from veridic.facts.spelling import label_words
from veridic.facts.view import Role
from veridic.language.entries import end_of
from veridic.language.glossing.glossary import Entry, Glossary
from veridic.language.glossing.labels import labels_in, spaced
from veridic.language.glossing.pieces import pieces_of
from veridic.language.grammar_words import Wording
from veridic.language.phrasing import Names, Phrasing
from veridic.language.sorts import Sorts
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node


class Retelling(Phrasing):
    """Here a noun comes with its article. A label that the glossary has no noun for is quoted as it stands."""

    def __init__(self, sorts: Sorts, glossary: Glossary) -> None:
        super().__init__(sorts)
        self.glossary, self.data = glossary, tomllib.loads((glossary.folder / "replies.toml").read_text("utf-8"))
        self.patterns, self.openings = self.data["patterns"], frozenset(self.data["openings"])
        self.foreign = labels_in(self.view, self.lexicon.vocabulary)
        senses = ((rank, english, each) for each in glossary.of_classes("noun") for rank, english in each.senses())
        self.nouns: dict[str, Entry] = {}
        for _, english, entry in sorted(senses, key=lambda each: (each[0], each[2].english != each[1])):
            self.nouns.setdefault(english, entry)

    def reading(self, program: Node, names: Names | None = None, several: bool = False) -> str:
        return self.contracted(self.words(program, names, several))

    def say(self, key: str, *parts: object) -> str:
        text = super().say(key, *parts)
        return self.contracted(text) if key == "no" else text

    def contracted(self, text: str) -> str:
        for pattern, joined in self.data["contractions"].items():
            text = re.sub(pattern, joined, text)
        return text

    def with_article(self, spelt: str, tags: frozenset[str], several: bool) -> str:
        if several:
            return self.say("plural", self.plural(spelt))
        return self.say(next(gender for gender in self.data["genders"] if gender in tags), spelt)

    def plural(self, noun: str) -> str:
        """Its words agree, up to the first that joins another noun to it."""
        head, *rest = re.split(f"({self.data['joiners']})", noun, maxsplit=1)
        endings = self.data["plurals"].items()
        words = (next(w.removesuffix(old) + new for old, new in endings if w.endswith(old)) for w in head.split())
        return " ".join(words) + "".join(rest)

    def english_noun(self, english: str, several: bool) -> str | None:
        """Its own entry, or else those of its two parts: "order date"."""
        words = tuple(label_words(english))
        if entry := self.entry(words):
            return self.with_article(entry.spelt, entry.tags, several)
        head, kind = self.entry(words[-1:]), self.entry(words[:-1])
        if not (head and kind):
            return None
        return self.say("noun", self.with_article(head.spelt, head.tags, several), kind.spelt)

    def entry(self, words: Wording) -> Entry | None:
        singulars = (" ".join(form.wording) for form in reversed(self.lexicon.labels.nouns(words)))
        return next(filter(None, map(self.nouns.get, singulars)), None)

    def own_noun(self, label: str, several: bool) -> str | None:
        """A label that is in this language already, and opens with a noun."""
        text = spaced(label).lower()
        senses = (sense for piece in pieces_of(text, self.glossary)[:1] for sense in piece.senses)
        tags = next((sense.item.tags for sense in senses if sense.word_class == "noun"), None)
        return self.with_article(text, tags, several or "plural" in tags) if tags else None

    def table_noun(self, name: str) -> str:
        own = self.own_noun(name, True) if name in self.foreign.tables else None
        return own or self.english_noun(name, True) or self.say("rows of", name)

    def class_words(self, key: str) -> str:
        return self.table_noun(self.view.class_name(key))

    def relation_noun(self, role: Role, several: bool) -> str | None:
        relation = self.view.relations[role[0]]
        own = relation.owner in self.foreign.tables and not (relation.target or role[1])
        header = relation.key.removeprefix(f"{relation.owner}.")
        written = self.own_noun(header, several) if own else None
        nouns = (self.english_noun(each, several) for each in self.nouns_for(*role))
        return written if written and header.isalpha() else next(filter(None, nouns), written)

    def label(self, relation: str) -> str:
        noun = self.relation_noun((relation, False), False)
        return noun or self.say("field", self.view.relations[relation].name)

    def things_in(self, hop: Role) -> str:
        end = end_of((hop,))
        table = self.lexicon.classes.table_of(end)
        return self.table_noun(table) if table else self.english_noun(self.sort_noun(end), True) or self.say("things")

    def find_hop_pattern(self, hop: Role, of_it: bool, several: bool) -> str:
        relation, inverse = hop
        several = several or (self.sorts.fan_out(hop) > 1.5 and not of_it)
        sort = self.things_in(hop)
        linked = self.view.relations[relation].target and inverse and self.lexicon.is_named_for_target(relation)
        noun = sort if self.view.relations[relation].joins or linked else self.relation_noun(hop, several)
        if noun or not inverse:
            return self.say("its" if of_it else "noun", noun or self.label(relation), "{}")
        return self.say("noun back", self.label(relation), "{}", sort)

    def leaf(self, node: Node) -> str:
        return self.spoken(node.word, "") if node.op in ("number", "date", "boolean") else super().leaf(node)

    def spoken(self, answer: str, unit: str) -> str:
        for pattern, written in self.data["figures"].items():
            answer = re.sub(pattern, written, answer)
        return super().spoken(answer, self.data["units"].get(unit, unit))

    def namesakes(self, programs: Sequence[Node]) -> Names:
        """The things that only some of these programs name, each with what sets it apart."""
        named = [{node.word for node in program.walk() if node.op == "thing"} for program in programs]
        keys = (key for own in named for key in sorted(own) if not all(key in other for other in named))
        return self.distinguished([self.view.thing(key)[0] for key in keys])

    def refusal(self, reason: Reason, words: Sequence[str] = ()) -> str:
        """The sentence for a reason. Each has one form that names words, and one that does not."""
        naming, bare = self.data["refusals"][reason]
        quoted = [self.say("quoted", each.strip('"“”«» ')) for each in dict.fromkeys(words)]
        return str(naming.format(self.listed(quoted)) if quoted else bare)
