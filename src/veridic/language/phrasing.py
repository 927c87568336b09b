"""A program in words, so that every answer can state its reading."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from veridic.facts.values import Kind, terms
from veridic.facts.view import Role
from veridic.language.lexicon import Lexicon
from veridic.language.vocabulary import Rank
from veridic.vm.results import Result
from veridic.vm.syntax import BINDERS, IT, PRECEDENCE, Node, thing

MOST_SPOKEN = 10


class Phrasing:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.view, self.patterns = lexicon, lexicon.view, lexicon.language.patterns
        self.hop_pattern = cache(self.find_hop_pattern)

    def say(self, key: str, *parts: object) -> str:
        return self.patterns[key].format(*parts)

    def words(self, node: Node, names: dict[Node, str] | None = None) -> str:
        """`names` says how to put certain nodes."""
        if names and node in names:
            return names[node]
        if node.op == "let":
            return self.words(
                node.args[1], (names or {}) | {Node("step", word=node.word): self.words(node.args[0], names)}
            )
        if node.op in ("hop", "back"):
            pattern = self.hop_pattern(
                self.relation_name(node), node.op == "back", node.args[0] == IT and IT not in (names or ())
            )
            return pattern.format(self.words(node.args[0], names))
        if not node.args:
            return self.leaf(node)
        if node.op == "union" and node.args[0].op == "hop" and node.args[1] == replace(node.args[0], op="back"):
            return self.words(node.args[0], names)  # a relation that holds both ways
        if node.op == "each":
            return self.words(node.args[1], (names or {}) | {IT: self.words(node.args[0], names)})
        parts = [self.words(node.args[0], names)]
        inner = {key: text for key, text in (names or {}).items() if key != IT or node.op not in BINDERS}
        parts += [self.words(argument, inner) for argument in node.args[1:]]
        if node.op in ("rows", "ask"):
            parts = [parts[0], self.say("list").join(parts[1:])]
        return self.say(node.op, *parts, node.word)

    def relation_name(self, node: Node) -> str:
        relation = self.view.relation(node.word)
        assert relation
        return relation.name

    def leaf(self, node: Node) -> str:
        if node.op == "all":
            return self.say("all", self.view.class_name(node.word))
        if node.op == "thing":
            return self.view.name(self.view.thing(node.word)[0])
        if node.op in ("subjects", "objects"):
            return self.hop_pattern(self.relation_name(node), node.op == "subjects", False).format(self.say("anything"))
        return self.patterns.get(node.op, "{}").format(node.word)

    def noun(self, relation: str, inverse: bool) -> str | None:
        """The label where it is a noun for that end, else the vocabulary's first."""
        meaning = self.lexicon.meanings[relation]
        nouns = [form for form in meaning.label.forms if form.frame == "noun" and not meaning.label.verbal]
        own = [" ".join(form.wording) for form in nouns if form.inverse == inverse]
        general = [
            " ".join(form.wording)
            for concept, backwards, closeness in meaning.concepts[:1]
            for form, rank in concept.forms.items()
            if form.frame == "noun" and form.inverse == (inverse != backwards) and max(rank, closeness) is Rank.SYNONYM
        ]
        return next(iter(own + general), None)

    def find_hop_pattern(self, relation: str, inverse: bool, of_it: bool) -> str:
        if noun := self.noun(relation, inverse):
            return self.say("its" if of_it else "noun", noun, "{}")
        if noun := self.noun(relation, not inverse):
            return self.say("noun back", noun, "{}")
        label = self.lexicon.meanings[relation].label
        words = " ".join(label.words) or relation.replace("{", "{{").replace("}", "}}")
        if label.passive:
            words = self.say("is", words)
        return self.say("verb back" if inverse else "verb", words, "{}")

    def distinguished(self, things: list[int]) -> dict[Node, str]:
        """Namesakes, each with the first few facts that set it apart from the others."""
        known = {term: dict(self.profile(term)) for term in things}
        named = {}
        for term, facts in known.items():
            own = [text for role, text in facts.items() if any(other.get(role) != text for other in known.values())]
            key = self.view.terms.key(term)
            named[thing(key)] = f"{self.view.name(term)} ({self.say('list').join(own[:2]) or key})"
        return named

    def profile(self, term: int) -> Iterator[tuple[Role, str]]:
        """One fact for each role, those that name a thing first."""
        relations = self.view.relations
        for role in sorted(self.view.roles(term), key=lambda role: (role[1], not relations[role[0]].kind.is_term))[:20]:
            values = relations[role[0]].follow(terms([term]), role[1]).values.take(slice(0, 1))
            label = " ".join(self.lexicon.meanings[role[0]].label.words)
            for value in self.view.show(values):
                yield role, self.say("fact back" if role[1] else "fact", label, value)

    def sentence(self, program: Node, reading: str, result: Result) -> str:
        """The reply's text. A long list is cut short here, and is whole in the answers."""
        answers, unit = result.answers, result.type.unit
        if result.type.kind is Kind.BOOLEAN and program.op in (*PRECEDENCE, "exists"):
            return self.say(answers[0], reading)
        shown = [f"{answer} {unit}".rstrip() for answer in answers[:MOST_SPOKEN]]
        if len(answers) > MOST_SPOKEN:
            shown.append(self.say("more", f"{len(answers) - MOST_SPOKEN:,}"))
        listed = self.say("last", self.say("list").join(shown[:-1]), shown[-1]) if len(shown) > 1 else shown[0]
        text = self.say("several" if len(shown) > 1 else "one", reading, listed)
        return text[0].upper() + text[1:] if reading.startswith(("the ", "what")) else text
