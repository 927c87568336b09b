"""The lessons that hold in one view, by the words that call them up."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.view import View
from veridic.language.grammar_words import Language, Wording
from veridic.language.tokens import normal, tokenize
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Refused
from veridic.vm.verifier import verify

INFLECTIONS = ("plural", "past", "ing", "comparative", "superlative")


class TaughtWords:
    def __init__(self, view: View, language: Language, lessons: Sequence[Lesson]) -> None:
        self.view, self.language = view, language
        self.by_wording: dict[Wording, list[Lesson]] = {}
        self.lessons = list(filter(None, (self.in_view(each) for each in lessons if each.kind != "episode")))
        self.by_number = {lesson.number: lesson for lesson in self.lessons}
        for lesson in self.lessons:
            for wording in self.wordings(lesson):
                self.by_wording.setdefault(wording, []).append(lesson)
        self.longest = max(map(len, self.by_wording), default=0)

    def in_view(self, lesson: Lesson) -> Lesson | None:
        """With its relations under their present names. One about something that is not in view says nothing."""
        targets = tuple(filter(None, map(self.target_in_view, lesson.targets)))
        if (lesson.targets and not targets) or (lesson.program and not runs(lesson.program, self.view)):
            return None
        return replace(lesson, targets=targets)

    def target_in_view(self, target: Target) -> Target | None:
        if target.frame == "name":
            return target if self.view.thing(target.key) else None
        if target.frame == "class":
            return target if target.key in self.view.tables or self.view.classes(target.key) else None
        hops = [(self.view.relation(key), inverse) for key, inverse in target.path]
        path = tuple((relation.name, inverse) for relation, inverse in hops if relation)
        return replace(target, path=path) if len(path) == len(hops) else None

    def words(self, text: str) -> Wording:
        return tuple(token.word for token in tokenize(normal(text), self.language))

    def head(self, lesson: Lesson) -> Wording:
        """Its words, less the preposition that ends a verb."""
        words = self.words(lesson.wording)
        slots = {slot for target in lesson.targets if target.frame == "verb" for slot in target.slots}
        return words[:-1] if len(words) > 1 and words[-1] in slots | ({"by"} if slots else slots) else words

    def wordings(self, lesson: Lesson) -> set[Wording]:
        """Its words uninflected. Those that are no words match nothing, and do no harm."""
        words = self.head(lesson)
        inflections = {target.inflection for target in lesson.targets} - {""}
        agreeing = (*map(self.language.plural, words[:-1]), *words[-1:]) if lesson.program else words  # as in French
        return {words, agreeing, *(each for inflection in inflections for each in self.uninflected(words, inflection))}

    def uninflected(self, words: Wording, inflection: str) -> Iterator[Wording]:
        for at in range(len(words)):
            yield from ((*words[:at], base, *words[at + 1 :]) for base in self.language.bases(words[at], inflection))

    def forms(self, words: Wording) -> list[Wording]:
        return [words, *(each for inflection in INFLECTIONS for each in self.uninflected(words, inflection))]

    def called_up(self, words: Wording) -> list[Lesson]:
        """All that these words could be a form of, in order of trust. What is defined has no degrees or tenses."""
        nominal = {words, *self.uninflected(words, "plural")}
        found = {
            lesson.number: lesson
            for form in self.forms(words)
            for lesson in self.by_wording.get(form, ())
            if form in nominal or not lesson.program
        }
        return sorted(found.values(), key=precedence)

    def clash(self, one: Lesson, other: Lesson) -> bool:
        """Of two lessons on one wording. What was only observed may have several senses."""
        denials = [one.kind, other.kind].count("denial")
        if denials:
            return denials == 1 and not meanings(one).isdisjoint(meanings(other))
        observed = one.trust == other.trust == Trust.OBSERVATION
        return not observed and (meanings(one), one.program) != (meanings(other), other.program)

    def holding(self, lessons: list[Lesson]) -> list[Lesson]:
        return [lesson for lesson in lessons if not self.overruling(lesson) and not self.is_stale(lesson)]

    def overruling(self, lesson: Lesson) -> list[Lesson]:
        """The more trusted ones that clash with it, and the later ones of the same trust."""
        rivals = self.called_up(self.head(lesson))
        return [each for each in rivals if precedence(each) < precedence(lesson) and self.clash(lesson, each)]

    def is_stale(self, lesson: Lesson) -> bool:
        """It was read with a lesson that no longer holds."""
        used = [self.by_number[number] for number in lesson.uses if number in self.by_number]
        return len(self.holding(used)) < len(lesson.uses)


def precedence(lesson: Lesson) -> tuple[int, int]:
    return -lesson.trust, -lesson.number


def meanings(lesson: Lesson) -> set[object]:
    """What it is about, whatever the frame and the direction."""
    return {target.key or frozenset(name for name, _ in target.path) for target in lesson.targets}


def runs(program: str, view: View) -> bool:
    try:
        verify(parse(program), view, Manifest())
    except Refused:
        return False
    return True
