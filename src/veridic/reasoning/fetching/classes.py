"""The classes of an endpoint that a question's nouns name. A noun selects only if its class is whole."""

from collections.abc import Iterator

from veridic.facts.reserved import SUBCLASSES
from veridic.language.marks import Question
from veridic.reasoning.fetching.learner import Learner
from veridic.sources.claims import TYPE
from veridic.sources.findings import Want
from veridic.sources.witnesses import Witness

MOST_NOUNS, MOST_CLASSES = 20, 50


def endpoints(learner: Learner) -> list[Witness]:
    """Wikidata's classes are far too large to list."""
    return [each for each in learner.witnesses if each.spec.kind == "sparql" and TYPE in each.properties]


def nouns(question: Question) -> list[str]:
    """Words in lower case, alone or in pairs, as they would be in the singular."""
    plain = set(range(1, len(question.tokens))) - question.stressed - question.function_words - question.operator_words
    verbs = {each.start for each in question.all("verb", "adjective")} - {each.start for each in question.all("noun")}
    found = []
    for at in sorted(plain - verbs):
        word = question.tokens[at].word
        singulars = [*question.language.bases(word, "plural"), word]
        found += singulars + [f"{question.tokens[at - 1].word} {each}" for each in singulars if at - 1 in plain]
    return list(dict.fromkeys(found))[:MOST_NOUNS]


def members(question: Question, learner: Learner) -> Iterator[str]:
    """Settles each such class, with those under it, and gives its members' keys."""
    identities, under = learner.identities, sorted(SUBCLASSES & learner.homes.properties.keys())
    for witness in endpoints(learner):
        for noun, item in ((each, one) for each in nouns(question) for one in witness.find(each)):
            if not any(witness.claims_to(item, label) for label in (TYPE, *under)):
                continue
            classes = [identities.key_for(witness, item)]
            identities.resolved[classes[0]] = noun
            for key in classes:
                learner.settle(Want(key, label, True) for label in (TYPE, *under))
                narrower = (each.subject for one in under for each in learner.decisions[Want(key, one, True)].standing)
                classes += [each for each in narrower if each not in classes][: MOST_CLASSES - len(classes)]
                yield from (each.subject for each in learner.decisions[Want(key, TYPE, True)].standing)
