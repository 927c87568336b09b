"""Words for a table's column. Whatever their frame, they lead from the row to its cell: no other way is typed."""

from veridic.language.entries import Entry
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Mark
from veridic.language.vocabulary import Rank
from veridic.reasoning.phrases import Phrase

Cite = tuple[Mark, Entry]


def wordings(phrase: Phrase, lexicon: Lexicon) -> dict[str, tuple[Cite, ...]]:
    """The columns that all of a phrase's words could mean, each with the closest entry for each word."""
    each = [closest(mark, lexicon) for mark in phrase.nouns]
    tables = {table for noun in phrase.about for table in noun.value.classes}
    return {
        name: tuple((mark, entries[name]) for mark, entries in zip(phrase.nouns, each, strict=True))
        for name in (each[0] if each else ())
        if all(name in entries for entries in each) and (not tables or lexicon.view.relations[name].owner in tables)
    }


def closest(mark: Mark, lexicon: Lexicon) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for entry in sorted(
        mark.value.entries, key=lambda entry: (entry.measured, entry.form.frame == "carrier", entry.rank)
    ):
        if lexicon.columns.words_a_cell(entry):
            found.setdefault(entry.path[0][0], entry)
    return found


def said_words(cites: tuple[Cite, ...]) -> set[str]:
    return {word for mark, entry in cites for word in mark.value.header_words.get(entry.path[0][0], ())}


def is_enough(cites: tuple[Cite, ...], lexicon: Lexicon, filtered: bool) -> bool:
    """One word must name the column by itself, or all together must say enough of its header."""
    whole = [entry for _, entry in cites if entry.form.frame != "header" and not entry.measured]
    if any(entry.form.frame != "carrier" or filtered or len(cites) > 1 for entry in whole):
        return True
    name = cites[0][1].path[0][0]
    unsaid = all(mark.start == mark.end for mark, _ in cites)
    return unsaid or (bool(said_words(cites)) and lexicon.columns.words.may_leave_out(name, said_words(cites)))


def distance(cites: tuple[Cite, ...], lexicon: Lexicon) -> Rank:
    """How closely the words are tied to the column."""
    name = cites[0][1].path[0][0]
    whole = set(lexicon.columns.header(name)) <= said_words(cites)
    return min(
        Rank.SYNONYM if whole else Rank.LOOSE, *(e.rank for _, e in cites if e.form.frame != "carrier"), Rank.LOOSE
    )
