"""Whether a reading makes sense of the things that it is about."""

from veridic.reasoning.checks.cases import NOTHING_ASKED, Case, Objection
from veridic.reasoning.grounding import describing, fitting, frames
from veridic.reasoning.grounding.places import INSIDE
from veridic.reasoning.phrases import GROUP, IS, KIND_OF, MODIFIER
from veridic.reasoning.readings import Part
from veridic.vm.refusals import Reason

KEYED_NAMESAKES = 50
"""A key is that of one row in each table, so more namesakes than this have a name in common."""


def types_agree(case: Case) -> Objection | None:
    for part in case.parts:
        if not fitting.hops_fit(part, case.sorts):
            what = f"'{case.words(part.phrase.name)}' is" if part.phrase.name else "What the question describes is"
            return Objection(Reason.TYPE_MISMATCH, f"{what} not the sort of thing that those facts are about.")
        if use := fitting.contradicted(part, case.sorts):
            if part.things and part.phrase.name:
                text = f"The facts do not describe {case.words(part.phrase.name)} as '{case.words(use.noun)}'."
                return Objection(Reason.FALSE_PREMISE, text)
            return Objection(Reason.TYPE_MISMATCH, f"What those facts give is no '{case.words(use.noun)}'.")
    return None


def answer_type_fits(case: Case) -> Objection | None:
    """ "When" is not answered with a place, nor any question with one of its own names."""
    for part in case.parts:
        if not fitting.answer_fits(part, case.sorts) and (word := part.phrase.word("wh", "someone")):
            return Objection(Reason.TYPE_MISMATCH, f"Those facts do not answer '{case.words(word)}'.")
    root = case.reading.root
    if (word := root.phrase.word("wh")) and word.value != "thing" and root.phrase.word("aggregate"):
        return Objection(Reason.TYPE_MISMATCH, f"A figure does not answer '{case.words(word)}'.")
    if word and word.value == "time" and any(use.class_ in case.sorts.view.tables for use in root.uses):
        return Objection(Reason.TYPE_MISMATCH, f"Those facts do not answer '{case.words(word)}'.")
    by_key = root.things and root.uses and root.phrase.word("wh") and root.phrase.name and is_other_name(case, root)
    shown = any(branch.part.phrase.word("shown") for branch in root.branches)
    echoes = root.phrase.name and not (root.phrase.word("called") or by_key or shown)
    empty = not (root.branches or root.uses or root.options)
    if not case.reading.whether and (
        echoes or empty or (root.options and not root.branches and root.options[0].things)
    ):
        return NOTHING_ASKED
    return None


def is_other_name(case: Case, part: Part) -> bool:
    """ "Who is customer 2" asks for a name that it does not give."""
    name, view, things = part.phrase.name, case.sorts.view, part.things[:KEYED_NAMESAKES]
    keys = {view.key(term).rpartition("#")[2] for term in things if view.table_of(term)}
    return name is not None and case.words(name) in keys - {view.name(term) for term in things}


def descriptions_only_describe(case: Case) -> Objection | None:
    """A word that could select must become part of the program."""
    for part in case.parts:
        if noun := describing.selecting_word(part, case.parts, case.sorts):
            reason = Reason.UNEXPLAINED_WORDS if noun.tag == "stranger" else Reason.UNKNOWN_RELATION
            return Objection(reason, f"The facts say nothing of '{case.words(noun)}' here.")
    return None


def only_a_category_is_its_own_kind(case: Case) -> Objection | None:
    """A kind of genre is a genre, but a kind of director is no director."""
    for part in case.parts:
        word = next((word for word in part.phrase.words if word.value == KIND_OF), None)
        beside = describing.steps_beside(part, case.parts) if word else ()
        worded = any(mark in part.phrase.nouns for step, _ in beside for mark, _ in step.cites)
        if word and not (worded and any(case.sorts.usually(role, "category") for role in part.roles)):
            return case.unrecorded(word)
    return None


def no_verb_is_left_hanging(case: Case) -> Objection | None:
    """In "the country where the author of X studied", the verb says where. It does not pick out one who studied."""
    for part, branch in case.branches:
        verb = branch.link.word
        if not (verb and branch.steps and branch.link.far == "") or branch.link.negated or branch.link.claimed:
            continue
        fixed = part.things or any(each.name for other in part.branches for each in other.part.phrase.walk())
        placing = all(entry.form.slots[1] in INSIDE for mark, entry in branch.steps[0].cites if mark is verb)
        if fixed and placing and not (part.phrase.plural or case.sorts.view.relations[branch.path[0][0]].owner):
            return case.unaccounted(verb)
    return None


def the_one_meant_is_known(case: Case) -> Objection | None:
    """A director, with nothing to say of what, is anyone. But "the director" is someone, and no one says who."""
    for _, branch in case.branches:
        phrase, link = branch.part.phrase, branch.link
        had = {link.near, link.far} & {"with", GROUP, IS, MODIFIER} or (link.word and frames.is_light(link))
        if not branch.steps or not phrase.nouns or phrase.plural or link.loose or (had and not phrase.word("the")):
            continue
        anchored = any(each.name or each.extreme or each.tests for each in phrase.walk())
        if not anchored and all(word.tag in ("the", "prep") for word in phrase.words) and not link.negated:
            return Objection(Reason.AMBIGUOUS_ENTITY, f"The question does not say which {case.words(phrase.nouns[0])}.")
    return None
