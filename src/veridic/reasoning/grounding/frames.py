"""Which way a wording runs across a link. The proposer builds on these rules, and the disposer holds it to them."""

from veridic.language.entries import Entry, Path, end_of, reverse
from veridic.language.forms import AGENT, PATIENT, SUBJECT
from veridic.language.marks import Mark
from veridic.language.sorts import Sorts
from veridic.reasoning.phrases import BARE, GROUP, HEAD, IS, MEASURE, MODIFIER, OWNER, Link, Phrase

OWNING = ("of", "for", "to", OWNER, MODIFIER)
HAVING = ("with", "under", PATIENT)


def both_ways(entry: Entry, link: Link) -> list[tuple[str, str, Path]]:
    return [(link.near, link.far, entry.path), (link.far, link.near, reverse(entry.path))]


def verb_paths(entry: Entry, link: Link, sorts: Sorts) -> list[Path]:
    """The paths along the link that this verb gives: none, if it stands in other slots than the entry's."""
    assert link.word
    paths = []
    for first, second, path in both_ways(entry, link):
        if (first, second) == entry.form.slots or (first, second) == (SUBJECT, ""):
            paths.append(path)
        elif (
            entry.form.slots[0] == SUBJECT
            and (first, second) in ((AGENT, PATIENT), (SUBJECT, BARE))
            and not is_transitive(link.word)
            and sorts.ends_differ(entry.path)
        ):
            paths.append(path)  # the preposition is left out: "what city did she die", "films acted by her"
        elif entry.form.slots[0] == AGENT and (first, second) == (SUBJECT, BARE) and not sorts.is_personal(entry.path):
            paths.append(path)  # "was awarded a prize"
    if (
        link.passive
        and "" in (link.near, link.far)
        and entry.form.slots[0] == AGENT
        and is_between_things(entry, sorts)
    ):
        paths = [reverse(path) for path in paths]  # "who is managed"
    return paths if not entry.unsure or sorts.ends_differ(entry.path) else []


def is_transitive(verb: Mark) -> bool:
    return any(entry.form.slots[0] == AGENT and entry.form.frame == "verb" for entry in verb.value.entries)


def is_light(link: Link) -> bool:
    """Whether the link's verb, if it has one, only joins the two phrases."""
    return (
        link.word is None
        or (link.near, link.far) in link.word.value.light
        or (link.far, link.near) in link.word.value.light
    )


def measure_paths(entry: Entry, link: Link) -> list[Path]:
    return [path for first, second, path in both_ways(entry, link) if (first, second) == (HEAD, MEASURE)]


def prep_paths(entry: Entry, link: Link) -> list[Path]:
    return [path for _, second, path in both_ways(entry, link) if second == entry.form.wording[0]]


def noun_fits(entry: Entry, own: str, other: str, holder: Phrase, sorts: Sorts) -> bool:
    """Whether a noun in the slot `own` can name its phrase as the R of the phrase in the slot `other`.

    Where the types leave one direction only, almost any join will do. Else it must say who has whom.
    """
    loose = sorts.lexicon.language.sets["loose_preps"]
    if entry.unsure and not sorts.ends_differ(entry.path):
        return False
    if own == IS:
        return not sorts.is_personal(entry.path)
    if own == GROUP or (own in (HEAD, SUBJECT) and other in OWNING) or own in HAVING:
        return True
    if own == "of" and holder.name:
        return True
    joined = {own, other} <= {HEAD, SUBJECT, AGENT, PATIENT, OWNER, MODIFIER, *loose}
    return joined and (sorts.ends_differ(entry.path) or own == AGENT)


def is_between_things(entry: Entry, sorts: Sorts) -> bool:
    return sorts.value_kind(end_of(entry.path)).is_term
