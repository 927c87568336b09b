"""Superlatives: which way they run, and what they rank by."""

from veridic.facts.values import Kind
from veridic.language.entries import end_of
from veridic.language.marks import Mark
from veridic.reasoning.compiling import amounts, conditions, totals
from veridic.reasoning.compiling.state import ONE, Compilation, number, unfit
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, Node

EXTREME_WORDS = ("superlative", "most", "in_time", "sooner", "comparative", "adjective")


def direction(c: Compilation, part: Part) -> bool:
    """Whether the part asks for the highest. The highest rank is 1."""
    for word in (word for word in part.phrase.words if word.tag in EXTREME_WORDS):
        c.spend(word)
        check_suits(c, part, word)
    degree = part.phrase.word("superlative", "comparative", "adjective")
    upwards = degree and (not degree.end or c.question.tokens[degree.start].word in c.lexicon.language.sets["heights"])
    plain = not any(noun.tag == "adjective" for noun in part.phrase.nouns) and not part.phrase.word("aggregate")
    return (part.phrase.extreme == "high") != bool(upwards and plain and c.is_placing(part))


def check_suits(c: Compilation, part: Part, word: Mark) -> None:
    """Only a time is latest, only an amount is largest, and the warmest month is not the last."""
    timed, here = amounts.is_time(c, part), c.question.marks[word.start] if word.end else {}
    if word.tag in ("in_time", "sooner") and not timed:
        raise Refused(Reason.UNKNOWN_RELATION, f"'{c.words(word)}' needs a date to go by.")
    own = [end_of(entry.path) for adjective in here.get("adjective", ()) for entry in adjective.value.entries]
    if timed and own and "superlative" not in here and not any(c.sorts.usually(role, "time") for role in own):
        raise unfit(f"'{c.words(word)}' is not said of a time.")
    if (
        word.tag == "superlative"
        and "adjective" in here
        and "superlative" not in here
        and not own
        and any(n.value.classes for n in part.phrase.nouns)
    ):
        raise Refused(Reason.UNKNOWN_RELATION, f"'{c.words(word)}' needs something to measure by.")
    sized = (
        word.tag == "comparative"
        and here
        and c.question.tokens[word.start].word not in c.lexicon.language.sets["counting"]
    )
    if (
        (word.tag in ("superlative", "adjective") or sized)
        and c.kind(part).is_term
        and not part.phrase.word("aggregate")
    ):
        raise Refused(Reason.UNKNOWN_RELATION, f"'{c.words(word)}' needs something to measure by.")


def best(c: Compilation, part: Part, node: Node, highest: bool, key: Node) -> Node:
    c.take(part, "top", "bottom")
    if place := c.take(part, "nth"):
        within = [node.then("top" if highest else "bottom", number(int(place.value) - n), key) for n in (0, 1)]
        return within[0].then("except", within[1])
    if limit := c.take(part, "quantity"):
        return node.then("top" if highest else "bottom", number(limit.value.number), key)
    return node.then("highest" if highest else "lowest", key)


def is_a_total(c: Compilation, part: Part) -> bool:
    """A region's revenue is that of all its rows."""
    name = c.roles(part)[0][0] if c.kind(part) is Kind.NUMBER else ""
    return (
        bool(name and c.view.relations[name].owner)
        and c.lexicon.meanings[name].has("adds")
        and not c.question.all("single")
    )


def ranked(c: Compilation, part: Part, node: Node, branch: Branch) -> Node:
    far = branch.part
    if branch.link.negated or far.phrase.word("most_common"):
        raise Refused(Reason.UNEXPLAINED_WORDS, "A superlative cannot be used in that way.")
    averaged = any(word.tag == "aggregate" and word.value in ("average", "median") for word in far.phrase.words)
    if averaged and c.view.relations[branch.path[-1][0]].owner and not c.fans_out(branch.path):
        raise unfit("Each has only one of those, so there is nothing to average.")
    if (
        c.kind(far) is Kind.DATE
        and far.phrase.word("most")
        and not any(n.tag == "adjective" for n in far.phrase.nouns)
        and far.phrase.nouns
    ):
        raise unfit("The most of something is a count, and not a date.")
    highest = direction(c, far) != amounts.runs_backwards(branch)
    key = totals.summed(
        c,
        far,
        conditions.reached(c, IT, branch),
        several=bool(far.phrase.word("most", "comparative") or is_a_total(c, far)) and c.fans_out(branch.path),
    )
    if c.kind(far).is_term and branch.path and c.sorts.is_text_column(branch.path[0]) and highest:
        c.presumed.append((node.then("where", key.then(">", ONE)), Reason.NO_SUCH_FACT))
    if not c.kind(far).is_term:  # of two, neither wins because the other has no value
        c.presumed += [
            (c.along(c.sets[option], branch.steps), Reason.NO_SUCH_FACT) for option in part.options if option in c.sets
        ]
    return best(c, part, node, highest, key)
