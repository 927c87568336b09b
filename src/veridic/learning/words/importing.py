"""Wordings for a store's relations, taken from a thesaurus at the lowest trust."""

from collections.abc import Callable, Iterable, Iterator

from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.relations import Relation
from veridic.language.forms import Form
from veridic.language.fragments import is_fragment
from veridic.language.lexicon import Lexicon
from veridic.learning.words.thesauri import Thesaurus


def imported(lexicon: Lexicon, thesaurus: Thesaurus, source: str) -> list[Lesson]:
    def others(relation: Relation) -> Iterator[Form]:
        label = lexicon.meanings[relation.name].label
        if source == "wikidata":
            return aliases(thesaurus(" ".join(label.words), "noun"), relation, lexicon)
        return synonyms(label.forms, thesaurus, lexicon)

    return observed(lexicon, others, source)


def observed(lexicon: Lexicon, others: Callable[[Relation], Iterable[Form]], source: str) -> list[Lesson]:
    """Those of each relation's other forms that are new, and safe to take."""
    found: dict[tuple[str, str], list[Target]] = {}
    for name, meaning in lexicon.meanings.items():
        relation, label = lexicon.view.relations[name], " ".join(meaning.label.words)
        for form in (form for form in dict.fromkeys(others(relation)) if is_wanted(form, relation, lexicon)):
            target = Target(form.frame, path=((relation.key, form.inverse),), slots=form.slots)
            found.setdefault((" ".join(form.wording), label), []).append(target)
    return [Lesson("wording", *words, Trust.OBSERVATION, tuple(own), source=source) for words, own in found.items()]


def synonyms(forms: list[Form], thesaurus: Thesaurus, lexicon: Lexicon) -> Iterator[Form]:
    """Nouns for a noun and verbs for a verb. To mother and to father are both to beget, and a mother is no father."""
    for form in (form for form in forms if form.frame in ("noun", "verb")):
        for other in thesaurus(" ".join(form.wording), form.frame):
            yield Form(form.frame, lexicon.taught.words(other), form.slots, form.inverse)


def aliases(given: Iterable[str], relation: Relation, lexicon: Lexicon) -> Iterator[Form]:
    """Each is read as a label is, so that "directed by" is a verb that runs the right way."""
    for alias in given:
        forms = [each for each in lexicon.labels.read(alias, relation.kind.is_term).forms if each.frame != "prep"]
        known = [each for each in forms if lexicon.vocabulary.words.issuperset(each.wording)]
        yield from known or forms  # "directed" may be a form of "direct" or of "directe"


def is_wanted(form: Form, relation: Relation, lexicon: Lexicon) -> bool:
    """A word that the vocabulary has for something else is at best narrower: a mayor, for a head of government."""
    vocabulary, words = lexicon.vocabulary, form.wording
    known = words in lexicon.entries or words in lexicon.classes.nouns or words in vocabulary.kind_nouns
    others = (form, form.turned(), *(Form("noun", (word,)) for word in words if (word,) not in lexicon.entries))
    selects = not lexicon.language.sets["selecting"].isdisjoint(words)
    narrower = selects or any(vocabulary.concepts.evoked(each) for each in others)
    valued = any((relation.name, True) in lexicon.view.roles(term) for term in lexicon.view.thing(" ".join(words)))
    return not (known or narrower or valued or is_fragment(words, lexicon.language))
