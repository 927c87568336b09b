"""Words for a table's column. Whatever their frame, they lead from the row to its cell: no other way is typed."""

from veridic.facts.values import Kind
from veridic.language.entries import Entry
from veridic.language.forms import Rank
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Mark
from veridic.reasoning.phrases import Phrase
from veridic.reasoning.readings import Cite


def wordings(phrase: Phrase, lexicon: Lexicon) -> dict[str, tuple[Cite, ...]]:
    """The columns that all of a phrase's words could mean, each with the closest entry for each word."""
    each = [closest(mark, lexicon) for mark in phrase.nouns]
    tables = {table for noun in phrase.about for table in noun.value.classes}
    found = {
        name: tuple((mark, entries[name]) for mark, entries in zip(phrase.nouns, each, strict=True))
        for name in (each[0] if each else ())
        if all(name in entries for entries in each) and (not tables or lexicon.view.relations[name].owner in tables)
    }
    found = {name: cites for name, cites in found.items() if not has_plainer_rival(name, found, lexicon)}
    ages = {name for ((name, _),) in lexicon.paths_for("age")} & found.keys() if len(found) > 1 else ()
    found = {name: cites for name, cites in found.items() if not (ages and lexicon.meanings[name].has("age"))}
    agreeing = {name: cites for name, cites in found.items() if sums_up_as_asked(phrase, cites, lexicon)}
    return agreeing if agreeing and all(map(lexicon.columns.summary_in, found)) else found


def has_plainer_rival(name: str, found: dict[str, tuple[Cite, ...]], lexicon: Lexicon) -> bool:
    """What a thing costs is its `price` before it is its `total_price`."""
    header, owner = set(lexicon.columns.header(name)), lexicon.view.relations[name].owner
    return any(
        set(lexicon.columns.header(other)) < header
        and lexicon.view.relations[other].owner == owner
        and said_words(found[name]) <= set(lexicon.columns.header(other))
        and distance(cites, lexicon) <= min(distance(found[name], lexicon), Rank.SYNONYM)
        for other, cites in found.items()
    )


def sums_up_as_asked(phrase: Phrase, cites: tuple[Cite, ...], lexicon: Lexicon) -> bool:
    """Of `high_temp`, `avg_temp` and `low_temp`, the coldest is the last, and "on average" is the second."""
    summary = lexicon.columns.summary_in(cites[0][1].path[0][0])
    if any(word.value == "average" for word in phrase.words):
        return summary == "average"
    falling = any(entry.form.frame == "less" for _, entry in cites)
    return bool(phrase.extreme) and summary == ("max" if (phrase.extreme == "high") != falling else "min")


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


def is_enough(phrase: Phrase, cites: tuple[Cite, ...], lexicon: Lexicon) -> bool:
    """One word must name the column by itself, or all together must say enough of its header."""
    filtered = phrase.name or phrase.tests or phrase.options or phrase.extreme
    kind = lexicon.view.relations[cites[0][1].path[0][0]].kind
    ranks = phrase.extreme and (kind is Kind.DATE or phrase.word("most"))
    worked = (
        kind.is_term
        or lexicon.meanings[cites[0][1].path[0][0]].has("quantity")
        or ((phrase.tests or phrase.extreme or phrase.word("aggregate")) and not ranks)
    )
    if not worked and all(mark.value.classes and entry.rank is Rank.LOOSE for mark, entry in cites):
        return lexicon.columns.identifies(cites[0][1].path[0][0])  # a household is not its size
    whole = [entry for _, entry in cites if entry.form.frame != "header" and not entry.measured]
    if any(entry.form.frame != "carrier" or filtered or len(cites) > 1 for entry in whole):
        return True
    name = cites[0][1].path[0][0]
    unsaid = all(mark.start == mark.end for mark, _ in cites)
    said = said_words(cites)
    if said and sums_up_as_asked(phrase, cites, lexicon):
        said |= {word for word in lexicon.columns.header(name) if lexicon.columns.summary_by(word)}
    return unsaid or (bool(said) and lexicon.columns.words.may_leave_out(name, said))


def distance(cites: tuple[Cite, ...], lexicon: Lexicon) -> Rank:
    """How closely the words are tied to the column."""
    name = cites[0][1].path[0][0]
    whole = set(lexicon.columns.header(name)) <= said_words(cites)
    return min(
        Rank.SYNONYM if whole else Rank.LOOSE, *(e.rank for _, e in cites if e.form.frame != "carrier"), Rank.LOOSE
    )
