"""Whom a name, a pronoun or "the film" stands for. Where that is in doubt, it stands for nobody."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from veridic.facts.spelling import WORDS, folded
from veridic.sources.text.descriptions import PERSON, noun_of
from veridic.sources.text.grammar import Grammar, Sign
from veridic.sources.text.slots import UNKNOWN

BRACKET = re.compile(r"(.+?) ?\(([^()]+)\)")
REMEMBERED = 20
"""A short name is looked for among so many of the latest subjects."""


class Fact(Struct, frozen=True, gc=False):
    label: str
    value: str
    """Empty where the sentence has values that cannot all be read."""
    row: int
    quote: str


class Subject(Struct, eq=False):
    """What one document has said of it so far."""

    key: str
    name: str
    description: str = ""
    names: list[str] = []
    """Others that it goes by."""
    sort: str = UNKNOWN
    sex: str = ""
    met: bool = False
    """A sentence has named it."""
    unreal: bool = False
    facts: list[Fact] = []
    context: list[str] = []
    """Its sentences, and those after them that have no subject that is known."""
    lives: list[int] = []
    """The sentences whose dates stand in brackets with no word to say what they are."""
    credits: list[int] = []
    """The fields, such as "author:", that may speak of the document rather than of its subject."""
    renewed: list[str] = []
    """The properties whose values it "now" has, in place of any others."""
    unread: list[tuple[Sign, str, Grammar]] = []
    """Words that no frame fitted, each with a sign that they may hold."""


def titled(title: str) -> Subject:
    parts = BRACKET.fullmatch(title) if title[-1:] == ")" else None
    return Subject(title, parts[1], parts[2]) if parts else Subject(title, title)


@lru_cache(64)
def words_of(name: str, grammar: Grammar) -> list[str]:
    """Those that tell whose name it is: no rank before it, and nothing after a comma."""
    words = WORDS.findall(folded(name.partition(", ")[0]))
    while len(words) > 1 and words[0] in grammar.words["styles"]:
        del words[0]
    while len(words) > 1 and words[-1] in grammar.words["suffixes"]:
        del words[-1]
    return words


def is_personal(name: str, grammar: Grammar) -> bool:
    """It looks like a person's name, as "Ford Motor Company" and "Death of Ada Park" do not."""
    name = name.partition(", ")[0].removesuffix(".")
    if not grammar.pattern("personal_name").fullmatch(name):
        return False
    words = name.lower().split()
    surnames = grammar.words["surnames"] if len(words) < 3 or sex_of(name.split()[-2], grammar) else frozenset[str]()
    nouns = [grammar.nouns.get(word) for word in words if word not in surnames]
    return not any(noun and noun.sort != PERSON for noun in nouns) and grammar.words["sections"].isdisjoint(words)


def sex_of(name: str, grammar: Grammar) -> str:
    first = name.partition(" ")[0]
    return "he" if first in grammar.words["men"] else "she" if first in grammar.words["women"] else ""


def is_fuller(name: str, title: str, sentence: str, grammar: Grammar) -> bool:
    """Whether a text's first name is that of its title: "Jonathan Harold Sullivan" under "Jon Sullivan"."""
    said, wanted = words_of(name, grammar), words_of(title, grammar)
    if not said or not wanted:
        return False
    if said[-1] in grammar.words["legal_forms"] or wanted[-1] in grammar.words["legal_forms"]:
        return set(said) ^ set(wanted) <= grammar.words["legal_forms"] and not sex_of(title, grammar)
    if has_suffix(name, grammar) and has_suffix(title, grammar) and said[-1] != wanted[-1]:
        return False
    if said == wanted or (len(wanted) == 1 and said[:1] == wanted and is_personal(name, grammar) and ", " in title):
        return True
    if len(said) < 2 or len(wanted) < 2 or not is_personal(title, grammar):
        return False
    if said[-1] == wanted[-1]:
        introduced = title not in sentence and sentence.partition(name)[2].lstrip().startswith("(")
        alike = introduced or said[0][:3] == wanted[0][:3] or is_initial(said, wanted)
        sexes = {sex_of(name, grammar), sex_of(title, grammar)}
        return sexes != {"he", "she"} and (alike or wanted[0] in said or said[0] in wanted)
    if set(wanted) < set(said) or (", " in title and said[0] == wanted[0]):
        return is_personal(name, grammar)
    return said == wanted[: len(said)]


def is_initial(said: list[str], wanted: list[str]) -> bool:
    return said[0][0] == wanted[0][0] and min(len(said[0]), len(wanted[0])) == 1


def is_short_for(name: str, subject: Subject, grammar: Grammar) -> bool:
    said = words_of(name, grammar)
    for full in (subject.name, *subject.names):
        words = words_of(full, grammar)
        if said not in (words[:1], words[:1] + words[-1:], words[-len(said) :]):
            continue
        if name == full:
            return True
        if (said != words and has_suffix(name, grammar)) or differs_in_sex(name, subject, grammar):
            continue
        if said == words or subject.sort == PERSON or (subject.sort == UNKNOWN and is_personal(full, grammar)):
            return True
    return False


def has_suffix(name: str, grammar: Grammar) -> bool:
    return name.rpartition(" ")[2].rstrip(".").lower() in grammar.words["generations"]


def differs_in_sex(name: str, subject: Subject, grammar: Grammar) -> bool:
    """Mrs Park is not the Tom Park of the title."""
    sex = sex_of(name, grammar) if " " in name else ""
    return bool(sex) and sex != (subject.sex or sex_of(subject.name, grammar))


class Cast:
    """A document's subjects, and the one that a pronoun would now mean."""

    def __init__(self, title: str, only_topic: bool) -> None:
        self.only_topic = only_topic
        """In a printed entry, another name may be a caption's or a contributor's, so no pronoun follows it."""
        self.topic = titled(title)
        self.subjects = {title: self.topic}
        self.sections = [(0, self.topic)]
        self.focus: Subject | None = self.topic
        self.latest = self.topic
        self.opening = True
        """No sentence of this section has had a subject yet."""
        self.recent: deque[str] = deque(maxlen=3)
        """Sentences."""

    def enter(self, heading: str, depth: int, grammar: Grammar) -> None:
        """Under "Early life" the subject stays. Under any other heading it is what the heading names."""
        while len(self.sections) > 1 and self.sections[-1][0] >= depth:
            self.sections.pop()
        if heading.lower() not in grammar.words["own_sections"]:
            self.sections.append((depth, self.subjects.setdefault(heading, titled(heading))))
        self.focus = self.latest = self.topic = self.sections[-1][1]
        self.opening = not self.topic.met

    def meant(self, words: str, sentence: str, grammar: Grammar) -> Subject | None:
        if pronoun := grammar.data["pronouns"].get(words.lower()):
            return self.by_pronoun(pronoun, grammar)
        if noun := grammar.pattern("anaphor").fullmatch(words):
            return self.by_noun(words[noun.start(1) :], grammar)
        return self.by_name(words, sentence, grammar)

    def by_pronoun(self, pronoun: str, grammar: Grammar) -> Subject | None:
        subject = self.focus
        if subject is None:
            return None
        if subject.sort not in (PERSON, UNKNOWN):
            return subject if pronoun == "it" or grammar.data["things_have_gender"] else None
        if pronoun == "it":
            return subject if subject.sort == UNKNOWN and subject.met else None
        if subject.sort == UNKNOWN and not is_personal(subject.name, grammar):
            return None
        if pronoun != "their":
            if (subject.sex or sex_of(subject.name, grammar) or pronoun) != pronoun:
                return None
            subject.sex = pronoun
        if not grammar.data["things_have_gender"]:
            subject.sort = PERSON
        return subject

    def by_noun(self, phrase: str, grammar: Grammar) -> Subject | None:
        subject, noun = self.focus, noun_of(phrase, grammar)
        if subject is None or noun is None or noun.sort == PERSON:
            return None
        if phrase in grammar.words["any_of_its_sort"]:
            return subject if subject.sort == noun.sort else None
        return subject if any(fact.value == noun.label for fact in subject.facts) else None

    def by_name(self, name: str, sentence: str, grammar: Grammar) -> Subject | None:
        topic = self.topic
        if name == topic.name or name in topic.names:
            return topic
        if self.opening and (is_fuller(name, topic.name, sentence, grammar) or self.is_also_called(sentence, grammar)):
            if " " in name or ", " in topic.name:
                topic.names.append(name)
            return topic
        latest = {topic, *islice(reversed(self.subjects.values()), REMEMBERED)}
        bearers = [each for each in latest if is_short_for(name, each, grammar)]
        if bearers:
            return self.subjects.get(name) or (None if bearers[1:] or self.is_shared(name, bearers[0]) else bearers[0])
        if " " not in name and (name in grammar.words["no_names"] or self.is_part(name, grammar)):
            return self.subjects.get(name)
        name = grammar.pattern("honorific").sub("", name)
        return self.subjects.setdefault(name, Subject(name, name))

    def is_also_called(self, sentence: str, grammar: Grammar) -> bool:
        found = grammar.pattern("also_called").match(sentence)
        return bool(found and self.topic.name and sentence.startswith(self.topic.name, found.end()))

    def is_part(self, name: str, grammar: Grammar) -> bool:
        """Of the title or of a longer name that has just been used. In an article, so is any given name."""
        if name in self.topic.key or (self.topic.met and sex_of(name, grammar)):
            return True
        after = " | ".join(self.recent).split(f"{name} ")[1:]
        return any(self.words_before(name)) or any(part[:1].isupper() for part in after)

    def is_shared(self, name: str, subject: Subject) -> bool:
        """Someone else of that surname has just been spoken of."""
        own = " ".join([subject.name, *subject.names])
        return any(word not in own for word in self.words_before(name))

    def words_before(self, name: str) -> Iterator[str]:
        earlier = (part.rpartition(" ")[2] for part in " | ".join(self.recent).split(f" {name}")[:-1])
        return (word for word in earlier if word.istitle() and word.isalpha() and len(word) > 2)
