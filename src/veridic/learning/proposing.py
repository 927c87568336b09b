"""Wordings that a model drafts for a schema. It sees labels and types, and nothing that it says goes live by itself."""

import re
from collections import Counter
from contextlib import suppress

import msgspec
from msgspec import Struct

from veridic.errors import ModelFailure
from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.relations import Relation
from veridic.facts.spelling import label_words
from veridic.language.fragments import is_fragment
from veridic.language.lexicon import Lexicon
from veridic.learning.progress import Progress, watched
from veridic.learning.words.importing import aliases, observed
from veridic.models.adapter import Prompt, json_object, unfenced
from veridic.models.guarding import Guarded

MOST_EACH = 6
WORDING = "[a-z]{2,20}( [a-z]{1,20}){0,2}"
SCHEMA = json_object(
    wordings={"type": "array", "items": {"type": "string", "pattern": f"^{WORDING}$"}, "maxItems": MOST_EACH}
)
INSTRUCTION = f"""People ask a database questions in their own words.
List up to {MOST_EACH} other names that they would use for the part of it that is described.
Each must mean exactly the same: nothing wider, narrower or merely related.
For a column "supervisor" of "staff" that might be {{"wordings": ["line manager", "overseen by"]}}.
Reply in that form."""


class Drafted(Struct):
    wordings: list[str]


def wordings_in(reply: str) -> list[str]:
    """As JSON, or as a list in lines or with commas."""
    items = [each.strip(" -*•.\"'[])0123456789") for each in re.split(r"[\n,]", reply)]
    with suppress(ValueError, RecursionError):
        items = msgspec.json.decode(unfenced(reply), type=Drafted).wordings
    tidied = (" ".join(each.lower().replace("_", " ").split()) for each in items)
    return [each for each in dict.fromkeys(tidied) if re.fullmatch(WORDING, each)][:MOST_EACH]


class Proposer:
    def __init__(self, lexicon: Lexicon, model: Guarded) -> None:
        self.lexicon, self.view, self.model = lexicon, lexicon.view, model
        self.failures: list[ModelFailure] = []

    def lessons(self, progress: Progress) -> list[Lesson]:
        """A wording that was drafted for two meanings is kept for neither."""
        lexicon, source = self.lexicon, self.model.label
        relations = (each for each in self.view.relations.values() if each not in self.view.naming)
        parts: list[Relation | str] = [*self.view.tables]
        parts += (
            each for each in relations if each.target or not (each.owner and lexicon.columns.identifies(each.name))
        )
        said = {part: self.drafted(part) for part in watched(parts, progress, "Drafting wordings", 0, 1)}
        if parts and len(self.failures) == len(parts):
            raise self.failures[0]
        found = observed(lexicon, lambda each: aliases(said.get(each, ()), each, lexicon), source)
        found += (
            self.table_wording(text, table) for table in self.view.tables for text in said[table] if self.is_free(text)
        )
        meanings = Counter(each.wording for each in found)
        return [each for each in found if meanings[each.wording] == 1]

    def table_wording(self, text: str, table: str) -> Lesson:
        is_plural = self.lexicon.language.bases(text.split()[-1], "plural")
        target = Target("class", table, inflection="plural" if is_plural else "")
        return Lesson("wording", text, words_of(table), Trust.OBSERVATION, (target,), source=self.model.label)

    def drafted(self, part: Relation | str) -> list[str]:
        try:
            return wordings_in(self.model.generate(Prompt(self.described(part), INSTRUCTION, SCHEMA, 96)))
        except ModelFailure as failure:
            self.failures.append(failure)
            return []

    def described(self, part: Relation | str) -> str:
        if isinstance(part, str):
            labels = ", ".join(self.label(each) for each in self.view.relations.values() if each.owner == part)
            return f'One row of the table "{words_of(part)}", whose columns are: {labels[:500]}'
        holds = f'a row of "{words_of(part.target)}"' if part.target else f"a {part.kind} {part.unit}".rstrip()
        what = (
            f'column "{self.label(part)}" of "{words_of(part.owner)}"'
            if part.owner
            else f'relation "{self.label(part)}"'
        )
        return f"The {what}, which gives {holds}"

    def label(self, relation: Relation) -> str:
        return " ".join(self.lexicon.meanings[relation.name].label.words)

    def is_free(self, text: str) -> bool:
        """A noun that the vocabulary has for a kind of thing may be narrower than the table."""
        lexicon, words = self.lexicon, self.lexicon.taught.words(text)
        forms = [words, *lexicon.taught.uninflected(words, "plural")]
        known = (lexicon.entries, lexicon.classes.nouns, lexicon.vocabulary.kind_nouns)
        return not (any(form in each for form in forms for each in known) or is_fragment(words, lexicon.language))


def words_of(table: str) -> str:
    return " ".join(label_words(table))
