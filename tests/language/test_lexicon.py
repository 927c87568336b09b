"""The lexicon works out only what a question calls for, and comes to the same as if it had worked out everything."""

from random import Random

import pytest

from veridic import Manifest
from veridic.language.grammar_words import language
from veridic.language.labels import label_reader
from veridic.language.lexicon import Lexicon
from veridic.language.relation_words import relation_words
from veridic.language.vocabulary import vocabulary

TRIPLES = "subject,relation,object"


def everyday_labels(count):
    """The vocabulary's wordings, inflected and padded as labels are."""
    random, concepts = Random(1), vocabulary(language()).concepts
    labels = {"wrote", "airdate", "qty", "city_in_state", "has_part (physical)", "author / editor", "isMemberOf"}
    for name in random.sample(sorted(concepts.bodies), count):
        words = [*random.choice(list(concepts.named(name).forms)).wording] or ["part"]
        words[0] += random.choice(["", "", "s", "ed", "ing", "er", "ers"])
        labels.add("_".join(random.choice([[], ["has"], ["into"]]) + words + random.choice([[], ["by"], ["of"]])))
    return sorted(labels)


@pytest.fixture
def view(empty, write):
    rows = (f"Ada,{label},{'Oslo' if at % 4 else 1990}" for at, label in enumerate(everyday_labels(400)))
    empty.add(write("facts.csv", TRIPLES, *rows))
    return empty._pipeline(None, Manifest()).view


def test_each_relation_waits_under_every_word_that_begins_one_of_its_wordings(view):
    proposing = Lexicon(view, language())
    wordings = {(name, entry.form.wording) for name in view.relations for entry in proposing.proposed_for(name)}
    telling = {(name, wording) for name, wording in wordings if not language().is_idle(wording)}
    entries = Lexicon(view, language()).entries
    assert len(telling) > 1000
    assert {(name, words) for name, words in telling if all(e.path[0][0] != name for e in entries.of(words))} == set()


def test_a_concept_finds_every_relation_that_evokes_it(view):
    lexicon = Lexicon(view, language())
    pairs = {(name, concept.name) for name, each in lexicon.meanings.items() for concept, _, _ in each.concepts}
    assert len(pairs) > 40
    assert {(name, concept) for _, concept in pairs for name, _, _ in lexicon.evoking.of(concept)} == pairs
    assert not any(lexicon.meanings[name].label.kinds for name in lexicon.strange)


def test_entries_do_not_depend_on_what_was_looked_up_before(view):
    one, other = Lexicon(view, language()), Lexicon(view, language())
    for word in sorted(other.entries.waiting, reverse=True):
        other.lookup((word,), "noun")
    listed = [[(wording, list(own.values())) for wording, own in each.entries.items()] for each in (one, other)]
    assert listed[0] == listed[1]


def test_a_question_reads_only_the_labels_that_it_could_mean(empty, write):
    empty.add(write("facts.csv", TRIPLES, "Heat,directed_by,Ada", *(f"Oslo,zq{at}_tree,Bergen" for at in range(500))))
    before = label_reader(vocabulary(language())).read.cache_info().misses
    assert empty.ask("Who directed Heat?").answers == ["Ada"]
    assert label_reader(vocabulary(language())).read.cache_info().misses - before < 10


def test_a_new_fact_leaves_the_other_relations_as_they_were_worked_out(empty, write, view):
    empty.schema()
    before = relation_words.cache_info().misses
    empty.add(write("more.csv", TRIPLES, "Heat,zq_directed_by,Bo"))
    assert len(empty.schema().relations) == len(view.relations) + 1
    assert relation_words.cache_info().misses - before == 1
