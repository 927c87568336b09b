"""What is said of a thing's rows together, and not of any one of them."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.reasoning.compiling import conditions, rankings, sets
from veridic.reasoning.compiling.state import ONE, Compilation, chain
from veridic.reasoning.phrases import CELL
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason
from veridic.vm.syntax import IT, MEMBERS, Node


def across_rows(c: Compilation, root: Part) -> Node | None:
    return denied(c, root) or with_both(c, root) or by_their_first(c, root)


def denied(c: Compilation, root: Part) -> Node | None:
    """The cities that never had frost are not those with some day that had none."""
    cell = root.branches[0] if len(root.branches) == 1 and root.branches[0].link.near == CELL else None
    asked = root.phrase.word("which", "wh", "how_many") or c.question.all("that")
    if not (cell and asked and (c.kind(root).is_term or c.is_code(root))):
        return None
    rows, noun = cell.part, root.phrase.nouns[0]
    denial = next((branch for branch in rows.branches if branch.link.negated and branch.steps), None)
    word = denial and denial.link.mark("not", "no", "without")
    if not (denial and word) or any(noun.end <= each.start < word.start for each in rows.phrase.nouns):
        return None

    def having(*branches: Branch) -> Node:
        return sets.denote(c, replace(root, branches=(replace(cell, part=replace(rows, branches=branches)),)))

    c.spend(word)
    others = [branch for branch in rows.branches if branch is not denial]
    granted = replace(denial, link=replace(denial.link, marks=tuple(m for m in denial.link.marks if m is not word)))
    table = c.lexicon.classes.table_of(root.roles[0])
    scene = [
        each
        for each in others
        if each.part.things and each.part.phrase.name and each.part.phrase.name.end <= word.start
    ]
    everyone = Node("all", word=table) if table and not (scene or c.view.tables[table].implied) else having(*scene)
    none = everyone.then("except", having(*others, granted))
    its_object = any(each.start > word.start for each in rows.phrase.nouns)
    if word.value == "ever" or its_object or (word.tag != "not" and not denial.part.phrase.bare):
        return none
    some = sets.denote(c, root)
    c.presumed.append(
        (some.then("except", none).then("count").then("where", IT.then("<", ONE)), Reason.AMBIGUOUS_READING)
    )
    return some


def with_both(c: Compilation, root: Part) -> Node | None:
    """The customers who bought both tea and cake have a row for each."""
    cell = root.branches[0] if len(root.branches) == 1 and root.branches[0].link.loose else None
    if not (cell and (c.kind(root).is_term or c.is_code(root))):
        return None
    pairs = (
        b for b in cell.part.branches if b.part.options and (b.part.phrase.word("both") or sets.is_both_objects(c, b))
    )
    pair = next(pairs, None)
    if not pair or c.fans_out(pair.path):
        return None
    each = (replace(pair, part=replace(pair.part, options=(option,))) for option in pair.part.options)
    rows = (replace(cell.part, branches=tuple(one if b is pair else b for b in cell.part.branches)) for one in each)
    return chain("intersect", (sets.denote(c, replace(root, branches=(replace(cell, part=own),))) for own in rows))


def by_their_first(c: Compilation, root: Part) -> Node | None:
    """The customers whose first order was in May are not the customer of May's first order."""
    if len(root.branches) != 1 or not (root.phrase.nouns and root.branches[0].steps and c.kind(root).is_term):
        return None
    link, rows = root.branches[0], root.branches[0].part
    rank = next((each for each in rows.branches if each.part.phrase.extreme and c.kind(each.part) is Kind.DATE), None)
    limit = next((each for each in rows.branches if rank and each is not rank and each.path == rank.path), None)
    word = rank and rank.part.phrase.word("in_time")
    if not (rank and limit and word) or link.link.negated:
        return None
    before = {mark.tag for mark in c.question.ending(word.start)}
    if "the" in before and "its" not in before:
        return None
    c.visit(root)
    c.cross(link)
    others = sets.denote(c, replace(rows, branches=tuple(b for b in rows.branches if b not in (rank, limit))))
    theirs = others.then("by", c.along(IT, link.steps, backwards=True))
    return theirs.then("where", conditions.condition(c, rankings.ranked(c, rows, MEMBERS, rank), limit))
