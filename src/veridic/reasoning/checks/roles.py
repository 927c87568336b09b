"""A noun such as "manager", which may be a column that names another person, or what the row's own person is."""

from veridic.language.marks import Mark
from veridic.reasoning.checks.cases import Case, Objection, over_tables
from veridic.reasoning.phrases import GROUP
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason


def is_role(case: Case, name: str) -> bool:
    column = case.sorts.view.relations[name]
    among_people = column.owner and not column.target and case.sorts.classes.is_of_kind(column.owner, "person")
    return bool(among_people) and case.sorts.lexicon.meanings[name].has("reflexive")


def tags_before(case: Case, at: int) -> set[str]:
    return {mark.tag for mark in case.question.ending(at)}


def is_had(case: Case, noun: Mark, words_between: int = 0) -> bool:
    """have a manager; with no manager; without managers."""
    for start in range(noun.start - words_between, noun.start + 1):
        start -= bool(tags_before(case, start) & {"a", "no"})
        marks = case.question.ending(start)
        if any(
            mark.tag in ("have", "without", "blank") or (mark.tag, mark.value) == ("prep", "with") for mark in marks
        ):
            return True
    return False


@over_tables
def a_role_is_not_its_holder(case: Case) -> Objection | None:
    """The youngest manager is not the manager of the youngest, nor are managers those who have one."""
    for part, branch in case.branches:
        for step in (step for step in branch.steps if is_role(case, step.path[0][0])):
            holder, other = (part, branch.part) if step.path[0][1] else (branch.part, part)
            noun = next((noun for noun in holder.phrase.nouns if noun.end), None)
            if noun and not (says_whose(case, noun, holder, other) or is_of_all(case, branch, other)):
                text = f"The facts give each one's '{case.words(noun)}' by name, and nothing more of them."
                return Objection(Reason.UNKNOWN_RELATION, text)
    return None


def says_whose(case: Case, noun: Mark, holder: Part, other: Part) -> bool:
    """Ada's manager; the manager of the oldest; whose manager is Ada; with a manager."""
    preps = {mark.value for mark in case.question.marks[noun.end].get("prep", ())}
    owned = "poss" in tags_before(case, noun.start) or preps & {"of", "for"}
    named = any(case.sorts.bearers(each.things).has_rows for each in other.walk())
    fixed = holder.things or holder.options or holder.phrase.word("shown", "same", "recorded")
    return bool(owned or named or fixed or is_had(case, noun) or other.phrase.word("the"))


def is_of_all(case: Case, branch: Branch, other: Part) -> bool:
    """The managers of all rows, or their groups. But "the best paid" of them is not about their staff."""
    if branch.link.far == GROUP:
        return not any(noun.tag == "adjective" for noun in case.reading.root.phrase.nouns)
    return other is branch.part and len(branch.steps) == 1 and not other.branches


@over_tables
def to_have_one_is_not_to_be_one(case: Case) -> Objection | None:
    """Staff who have a female manager are not female managers."""
    for name in (part.phrase.name for part in case.parts if part.things and part.phrase.name):
        columns = (mark for mark in case.question.marks[name.start].get("column", ()) if mark.end == name.end)
        role = any(is_role(case, entry.path[0][0]) for mark in columns for entry in mark.value.entries)
        people = any(noun.value.classes and noun.end for noun in case.reading.root.phrase.nouns)
        owned = tags_before(case, name.start) & {"poss", "its"}
        if role and (owned or (people and is_had(case, name, words_between=1))):
            return Objection(Reason.UNKNOWN_RELATION, f"The facts name each one's '{case.words(name)}', and no more.")
    return None
