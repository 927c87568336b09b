"""Which column tells a table's things apart, and which gives their names. The order of the columns plays no part."""

from collections.abc import Sequence

from veridic.facts.spelling import label_words
from veridic.language.grammar_words import Wording
from veridic.schema.columns import Column
from veridic.schema.headers import headers

OWN_NAME, CLASS_NOUN, SOME_NAME, KIND_NOUN, ANY_TEXT = 5, 4, 3, 2, 1
LONGEST_NAME = 60
"""On average. Longer texts are notes."""


def is_for(stem: Wording, table: Wording) -> bool:
    """Whether a header's stem names the table's things, by the table's own words or by a synonym."""
    known = headers()
    exact = known.vocabulary.kind_nouns.get
    synonyms = any(not some and exact(table, {}).get(kind) is False for kind, some in exact(stem, {}).items())
    bare = tuple(word for word in table if word not in known.sets["table_padding"])
    if bare and (known.kinds(bare) or not known.concepts(" ".join(bare))):  # `border_info` is not of borders
        table = bare
    return bool(stem) and (stem == table or stem == table[-len(stem) :] or synonyms)


def key_among(columns: Sequence[Column], table: Wording) -> Column | None:
    known = headers()

    def merit(column: Column) -> tuple[bool, bool, bool, str]:
        stem = known.stem(column.header)
        return is_for(stem, table), not stem, "id" in known.words(column.header), column.header.casefold()

    keys = (column for column in columns if may_identify(column, table) and column.is_full and column.is_unique)
    codes = (column for column in columns if is_code(column) and name_merit(column, table) < SOME_NAME)
    return max(keys, key=merit, default=None) or max(codes, key=merit, default=None)


def may_identify(column: Column, table: Wording) -> bool:
    """Whether the header is that of a key: an identifier or, among students, `student` over whole numbers."""
    known, words = headers(), tuple(label_words(column.header))
    own = column.is_whole and is_for(words, table) and known.is_of_kind(words, "agent", "place", "organism", "product")
    return known.is_identifier(column.header) or own


def is_code(column: Column) -> bool:
    return column.is_text and column.is_full and column.count > 1 and column.is_unique and column.is_terse()


def name_merit(column: Column, table: Wording) -> int:
    known = headers()
    words, stem = known.words(column.header), known.stem(column.header)
    if not column.is_text or not column.count or known.is_identifier(column.header):
        return 0
    own = known.sets["own_names"].issuperset(stem) or is_for(stem, table)
    if words[-1:] == ("full",) and is_for(words[:-1], table):
        return OWN_NAME
    if known.is_name(column.header):
        return OWN_NAME if own else SOME_NAME * known.sets["selecting"].isdisjoint(words)
    if column.mean_length > LONGEST_NAME and words[-1:] != ("title",):
        return 0
    if words and own:
        return KIND_NOUN if words == ("description",) else CLASS_NOUN
    if known.is_doer(words) or (known.is_of_kind(words, "thing") and not known.is_of_kind(words, "category")):
        return KIND_NOUN
    if " ".join(words) in known.sets["names_at_need"]:
        return ANY_TEXT
    worded = column.mean_length < LONGEST_NAME / 2 and not column.begins_with_digits()
    return ANY_TEXT * (worded and not known.concepts(column.header))


def name_among(columns: Sequence[Column], table: Wording, keyed: bool) -> Column | None:
    """The column that names the rows.

    One headed as a name will do if most of its cells differ. Any other must be nearly full and nearly unique.
    """
    known = headers()

    def will_do(column: Column) -> bool:
        merit, rows = name_merit(column, table), len(column.cells.data)
        if merit >= SOME_NAME:
            return 2 * column.distinct > column.count and (merit == OWN_NAME or 2 * column.count > rows)
        unknown = not known.kinds(table) or (merit == KIND_NOUN and known.words(column.header) == ("description",))
        return (
            bool(merit)
            and 20 * column.distinct > 19 * column.count
            and column.count >= 0.9 * rows
            and (not keyed or (unknown and merit > 1))
        )

    def merit(column: Column) -> tuple[int, bool, bool, bool, int, str]:
        stem = known.stem(column.header)
        kinds = known.is_of_kind(stem, "person") or known.is_doer(stem), not known.is_of_kind(stem, "place")
        return name_merit(column, table), *kinds, "short" not in stem, column.distinct, column.header.casefold()

    tags = (
        c for c in columns if not keyed and c.is_text and known.is_identifier(c.header) and 2 * c.distinct > c.count
    )
    tags = (column for column in tags if not known.kinds(known.stem(column.header)) or is_own(column, table))
    return max(filter(will_do, columns), key=merit, default=None) or max(tags, key=merit, default=None)


def is_own(column: Column, table: Wording) -> bool:
    stem = headers().stem(column.header)
    return is_for(stem, table) or " ".join(stem) in headers().sets["row_nouns"]


def name_parts(columns: Sequence[Column], table: Wording) -> list[Column]:
    """A first and a last name, if there are both."""
    known, found = headers(), []
    for part in ("first_names", "last_names"):
        for wording in known.language.lists[part]:
            own = set(wording.split())
            fitting = [
                c for c in columns if c.is_text and c.count and set(known.words(c.header)) in (own, own | {*table})
            ]
            if fitting:
                found.append(fitting[0])
                break
    return found if len(found) == 2 else []
