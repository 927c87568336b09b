"""A program in words, so that every answer can state its reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from veridic.facts.spelling import label_words
from veridic.facts.values import Kind, terms
from veridic.facts.view import Role
from veridic.language.entries import end_of
from veridic.language.forms import Rank
from veridic.language.sorts import Sorts
from veridic.vm.results import Result
from veridic.vm.signatures import Type
from veridic.vm.syntax import BINDERS, COMPARISONS, IT, MEMBERS, PRECEDENCE, Node, thing

MOST_SPOKEN = 10
ARITHMETIC = ("+", "-", "*", "/")
Names = dict[Node, str]


def is_implied(node: Node) -> bool:
    """Where things are tested for a relation, it goes without saying that they have it."""
    if node.op != "where" or node.args[0].op != "subjects":
        return False
    return node.args[1].op in COMPARISONS and node.args[1].args[0] == IT.hop(node.args[0].word)


class Phrasing:
    def __init__(self, sorts: Sorts) -> None:
        self.sorts, self.lexicon, self.view = sorts, sorts.lexicon, sorts.view
        self.language = sorts.lexicon.language
        self.patterns, self.openings = self.language.patterns, self.language.sets["openings"]
        self.hop_pattern = cache(self.find_hop_pattern)

    def say(self, key: str, *parts: object) -> str:
        return self.patterns[key].format(*parts)

    def words(self, node: Node, names: Names | None = None, several: bool = False) -> str:
        """`names` says how to put certain nodes, and `several` that this one is known to give more than one."""
        names = names or {}
        if node in names:
            return names[node]
        if node.op in ("hop", "back"):
            source = node.args[0]
            pattern = self.hop_pattern(self.role(node), source == IT and IT not in names, several)
            return pattern.replace("{}", self.words(source, names), 1)
        if not node.args:
            return self.leaf(node)
        if node.op in ("let", "each"):
            bound = Node("step", word=node.word) if node.op == "let" else IT
            return self.words(node.args[1], names | {bound: self.words(node.args[0], names)}, several)
        if node.op == "union" and node.args[0].op == "hop" and node.args[1] == replace(node.args[0], op="back"):
            return self.words(node.args[0], names, several)  # a relation that holds both ways
        if node.op == "union" and (name := self.common_name(node, names)):
            return self.say("namesakes", name)
        if node.op == "rows" and node.args[0].op == "by" and "rows by" in self.patterns and node.args[1] == IT:
            return self.grouped(node.args[0], node.args[2:], names)
        return self.operation(node, names, several)

    def common_name(self, union: Node, names: Names) -> str:
        """That of all its things, if they are namesakes which nothing tells apart."""
        leaves = [node for node in union.walk() if node.op != "union"]
        said = {self.words(node, names) if node.op == "thing" else "" for node in leaves}
        return said.pop() if len(said) == 1 else ""

    def grouped(self, groups: Node, figures: Sequence[Node], names: Names) -> str:
        """The number of products, by category."""
        things, key = groups.args
        outer = {node: text for node, text in names.items() if node != IT}
        own = outer | {MEMBERS: self.words(things, names, several=True)}
        opening, said = self.patterns["its"].partition("{")[0], self.words(key, outer)
        said = (
            said.removeprefix(opening)
            if said.startswith(opening)
            else self.words(key, outer | {IT: self.say("each one")})
        )
        return self.say(
            "rows by", self.listed([self.words(each, own) for each in figures]) if figures else own[MEMBERS], said
        )

    def supposing(self, reading: str, supposed: Sequence[str]) -> str:
        return f"{reading} ({self.say('list').join(supposed)})" if supposed else reading

    def operation(self, node: Node, names: Names, several: bool) -> str:
        sets = self.language.sets
        first = self.words(
            node.args[0], names, node.op in sets["of_several"] or (several and node.op not in PRECEDENCE)
        )
        if is_implied(node) and node.args[0] not in names:
            first = self.things_in(self.role(node.args[0]))
        inner = {key: text for key, text in names.items() if key != IT or node.op not in BINDERS}
        if node.op in BINDERS and node.args[0].op == "by" and "rows by" in self.patterns:
            things, grouping = node.args[0].args
            first = self.words(things.then("each", grouping), names, several=True)
            if things.op == "all":
                inner[MEMBERS] = self.say("its", self.class_words(things.word).removeprefix(self.say("all", "")))
        rest = [self.words(argument, inner, several and node.op in sets["of_several"]) for argument in node.args[1:]]
        if node.op in ("rows", "ask"):
            rest = [self.say("list").join(rest[rest[:1] == [self.say("it")] :])]
        for word, pattern, text in (("its", "its", "".join(rest[-1:])), ("the", "all", first)):
            key, opening = f"{node.op} {word}", self.patterns[pattern].partition("{")[0]
            if key in self.patterns and text.startswith(opening):
                return self.say(key, first, *rest[:-1], text.removeprefix(opening))
        return self.say(node.op, first, *rest, node.word)

    def role(self, node: Node) -> Role:
        relation = self.view.relation(node.word)
        assert relation
        return relation.name, node.op in ("back", "subjects")

    def leaf(self, node: Node) -> str:
        if node.op == "all":
            return self.class_words(node.word)
        if node.op == "thing":
            return self.view.name(self.view.thing(node.word)[0])
        if node.op in ("subjects", "objects"):
            return self.hop_pattern(self.role(node), False, True).replace("{}", self.say("anything"), 1)
        return self.patterns.get(node.op, "{}").format(node.word)

    def class_words(self, key: str) -> str:
        return self.say("all", self.language.plural(" ".join(label_words(self.view.class_name(key)))))

    def things_in(self, hop: Role) -> str:
        """The sort of thing that a hop leads to."""
        return self.say("all", self.language.plural(self.sort_noun(end_of((hop,)))))

    def label(self, relation: str) -> str:
        return " ".join(self.lexicon.meanings[relation].label.words)

    def noun(self, relation: str, inverse: bool) -> str | None:
        return next(self.nouns_for(relation, inverse), None)

    def nouns_for(self, relation: str, inverse: bool) -> Iterator[str]:
        """The label where it is a noun for that end, then the vocabulary's."""
        meaning = self.lexicon.meanings[relation]
        own = (form for form in meaning.label.forms if form.frame == "noun" and not meaning.label.verbal)
        general = (
            form.turned() if backwards else form
            for concept, backwards, closeness in meaning.concepts[:1]
            for form, rank in concept.forms.items()
            if form.frame == "noun" and max(rank, closeness) is Rank.SYNONYM
        )
        return (" ".join(form.wording) for form in (*own, *general) if form.inverse == inverse)

    def sort_noun(self, role: Role) -> str:
        table = self.lexicon.classes.table_of(role)
        named = table and any(word.isalpha() for word in label_words(table))
        kinds = self.sorts.kinds(role)
        sure = kinds.names[:1] if (kinds.firm and len(kinds.names) == 1) or kinds.named else ()
        return " ".join(label_words(table)) if named else next(iter(sure), self.say("thing"))

    def find_hop_pattern(self, hop: Role, of_it: bool, several: bool) -> str:
        """With `{}` where the source goes."""
        relation, inverse = hop
        several = several or (self.sorts.fan_out(hop) > 1.5 and not of_it)
        sort = self.language.plural(self.sort_noun(end_of((hop,))))
        if self.view.relations[relation].joins:
            return self.say("its" if of_it else "noun", sort, "{}")
        if noun := self.noun(relation, inverse):
            return self.say("its" if of_it else "noun", self.language.plural(noun) if several else noun, "{}")
        if noun := self.noun(relation, not inverse):
            return (
                self.say("its", sort)
                if of_it and inverse and self.lexicon.is_named_for_target(relation)
                else self.say("noun back", noun, "{}", sort)
            )
        label = self.lexicon.meanings[relation].label
        words = " ".join(label.words)
        return self.say("verb back" if inverse else "verb", self.say("is", words) if label.passive else words, "{}")

    def distinguished(self, things: list[int]) -> Names:
        """Namesakes, each with the first few facts that set it apart from the others."""
        known = {term: dict(self.profile(term)) for term in things}
        named = {}
        for term, facts in known.items():
            name, key = self.view.name(term), self.view.key(term)
            own = [text for role, text in facts.items() if any(other.get(role) != text for other in known.values())]
            named[thing(key)] = f"{name} ({self.say('list').join(own[:2]) or key})"
        return named

    def by_table(self, programs: list[Node]) -> Names:
        """Rows of different tables that have one name, each with its table."""
        rows = {node: self.view.thing(node.word)[0] for each in programs for node in each.walk() if node.op == "thing"}
        uses = Counter(map(self.view.name, rows.values()))
        return {
            node: f"{self.view.name(term)} ({self.view.table_of(term)})"
            for node, term in rows.items()
            if uses[self.view.name(term)] > 1 and self.view.table_of(term)
        }

    def profile(self, term: int) -> Iterator[tuple[Role, str]]:
        """One fact for each role, those that name a thing first."""
        relations, table = self.view.relations, self.view.table_of(term)
        naming = self.view.tables[table].named_by if table else ()
        roles = (role for role in self.view.roles(term) if role[0] not in naming)
        for role in sorted(roles, key=lambda role: (role[1], not relations[role[0]].kind.is_term, role[0]))[:20]:
            values = relations[role[0]].follow(terms([term]), role[1]).values.take(slice(0, 1))
            for value in self.view.show(values):
                yield role, self.say("fact back" if role[1] else "fact", self.label(role[0]), value)

    def sentence(self, program: Node, reading: str, result: Result) -> str:
        return self.telling(program, reading, result.answers, result.type)

    def telling(self, program: Node, reading: str, answers: list[str], answer_type: Type) -> str:
        """The reply's text. A long list is cut short here, and is whole in the answers."""
        if program.op == "text":
            return answers[0]
        if answer_type.kind is Kind.BOOLEAN and program.op not in ("hop", "each"):
            return self.say(answers[0], reading)
        shown = [self.spoken(answer, answer_type.unit) for answer in answers[:MOST_SPOKEN]]
        if len(answers) > MOST_SPOKEN:
            shown.append(self.say("more", f"{len(answers) - MOST_SPOKEN:,}"))
        plain = len(shown) == 1 and (program.op == "hop" or not answer_type.kind.is_term)
        reading = reading[1:-1] if program.op in ARITHMETIC and reading.startswith("(") else reading
        text = self.say("one" if plain else "several", reading, self.listed(shown))
        return text[0].upper() + text[1:] if reading.split()[0] in self.openings else text

    def spoken(self, answer: str, unit: str) -> str:
        return f"{answer} {unit}".rstrip()

    def listed(self, texts: list[str]) -> str:
        return self.say("last", self.say("list").join(texts[:-1]), texts[-1]) if len(texts) > 1 else texts[0]
