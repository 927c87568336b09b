"""Changes to what the store has been taught. Each is one step in its history, with a receipt."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from veridic.api.terms import Term, Terms
from veridic.certificates.receipts import KIND, Receipt
from veridic.errors import BadInput
from veridic.facts.history import TEACHING, Change
from veridic.facts.lessons import Lesson, Trust
from veridic.facts.store import Store
from veridic.language.taught import runs
from veridic.reasoning.learnt.episodes import code_of, plan_of
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse


class Changed(Struct, frozen=True):
    """A confirmed question that is now answered otherwise. No answers is a refusal."""

    question: str
    before: list[str]
    after: list[str]


class Learnt(Struct, frozen=True):
    terms: list[Term]
    """Those that were added, retired or shelved."""
    changed: list[Changed]
    snapshot: str
    receipt: int | None
    """None where nothing was new."""


class School:
    """Used within one turn of writing."""

    def __init__(self, store: Store, pipeline: Callable[[], Pipeline], owner: str | None = None) -> None:
        """With an `owner`, what is learnt holds for that user alone, and other users' lessons are not there."""
        self.store, self.pipeline, self.before, self.owner = store, pipeline, pipeline(), owner
        self.world = self.before.view.world
        lessons = store.history.latest.within(self.world).lessons.items()
        self.live = {number: each for number, each in lessons if not owner or each.owner in (None, owner)}

    def learn(self, lessons: Iterable[Lesson], summary: str) -> Learnt:
        """One that already holds is not stored twice."""
        terms = Terms(self.before, self.store.history)
        held = {essence(each): each for each in self.live.values()}
        given = list(dict.fromkeys(replace(each, owner=self.owner, world=self.world) for each in lessons))
        stored = filter(None, map(held.get, map(essence, given)))
        known = {essence(old): old for old in stored if old.trust <= Trust.OBSERVATION or terms.status(old) == "holds"}
        fresh = (each for each in given if essence(each) not in known)
        numbered = [replace(each, number=at) for at, each in enumerate(fresh, self.store.history.next_lesson)]
        taught = tuple(
            resting_on(each, [*known.values(), *numbered]) if each.kind == "episode" else each for each in numbered
        )
        return self.commit(Change(taught=taught), summary, [*known.values(), *taught])

    def confirm(self, reply: Reply | Receipt, turn: int | None, approve: Callable[[list[str]], bool]) -> Learnt:
        """The reply becomes an episode. What a choice supposed of the words is learnt with it."""
        if not (reply.question and reply.program and reply.reading):
            raise BadInput("Only an answer to a question can be confirmed. Nothing was stored.")
        if not runs(reply.program, self.before.view):
            raise BadInput("That reply's program no longer runs on the facts. Nothing was stored.")
        chosen = reply.basis == "chosen"
        code = code_of(self.before.reader.marker.mark(reply.question), self.before.view)
        trust, source = (Trust.CORRECTION, "choice") if chosen else (Trust.DEFINITION, "confirmation")
        uses = tuple(each.number for each in reply.taught if each.number in self.before.lexicon.taught.by_number)
        episode = Lesson("episode", reply.question, reply.reading, trust, (), reply.program, uses, code, source)
        lessons = [
            replace(each, turn=turn)
            for each in (*(self.before.lessons_for(reply.question, reply.program) if chosen else ()), episode)
        ]
        if not approve([f"'{each.wording}' means {each.said}" for each in lessons]):
            return self.commit(Change(), "", [])
        return self.learn(lessons, f"confirmed: {reply.question}")

    def retire(self, numbers: Sequence[int]) -> Learnt:
        if unknown := [number for number in numbers if number not in self.live]:
            raise BadInput(
                f"No live entry has the number {unknown[0]}. `veridic terms` lists them. Nothing was retired."
            )
        for lesson in (each for each in self.live.values() if each.number not in numbers and each.kind != "episode"):
            if needed := set(lesson.uses).intersection(numbers):
                cause = f"Entry {lesson.number} ('{lesson.wording}') was defined with entry {min(needed)}"
                raise BadInput(f"{cause}. Retire both, or neither. Nothing was retired.")
        numbers = sorted(set(numbers))
        summary = f"entries retired: {', '.join(map(str, numbers))}"
        return self.commit(Change(untaught=tuple(numbers)), summary, [self.live[number] for number in numbers])

    def consolidate(self, keep: int) -> Learnt:
        """Shelve the episodes that no longer run, that a later one repeats, or that have served least."""
        if keep < 0:
            raise BadInput(f"{keep} episodes cannot be kept. Give 0 or more. Nothing was shelved.")
        view, served = self.before.view, self.replies_served()
        episodes = [each for each in view.lessons if each.kind == "episode"]
        running = (each for each in episodes if runs(each.program, view))
        distinct = {
            (each.code, plan_of(parse(each.program)), each.wording * (each.source == "choice")): each
            for each in running
        }
        useful = sorted(
            distinct.values(), key=lambda each: (served[each.number], each.trust, each.number), reverse=True
        )
        shelved = [each for each in episodes if each not in useful[:keep]]
        return self.commit(
            Change(shelved=tuple(each.number for each in shelved)), f"{len(shelved):,} episodes shelved", shelved
        )

    def replies_served(self) -> Counter[int]:
        entries = self.store.ledger.entries([KIND]) if self.store.ledger else ()
        receipts = (entry.read(Receipt) for entry in entries if entry.payload)
        return Counter(each.number for receipt in receipts for each in receipt.taught)

    def commit(self, change: Change, summary: str, lessons: list[Lesson]) -> Learnt:
        receipt = self.store.commit(TEACHING, summary, self.store.segments(), change) if change != Change() else None
        after = self.pipeline()
        lessons = [*lessons, *self.gone_stale(after)]
        terms = list(map(Terms(after, self.store.history).of_lesson, lessons))
        return Learnt(terms, self.changed(after, lessons), after.view.snapshot, receipt)

    def gone_stale(self, after: Pipeline) -> list[Lesson]:
        """The definitions that were built on what has just been overruled."""
        before, now = self.before.lexicon.taught, after.lexicon.taught
        return [each for each in now.lessons if now.is_stale(each) and not before.is_stale(each)]

    def changed(self, after: Pipeline, lessons: list[Lesson]) -> list[Changed]:
        """Only a question in which one of the lessons' wordings is found can be read otherwise."""
        numbers, found = {each.number for each in lessons}, []
        own = (each for each in self.live.values() if each.kind == "episode" and each.owner == self.owner)
        for question in dict.fromkeys(each.wording for each in own):
            marked = (each.reader.marker.mark(question).lessons for each in (self.before, after))
            if any(lesson.number in numbers for used in marked for _, lesson in used):
                old, new = (each.ask(question, Manifest()).answers for each in (self.before, after))
                found += [Changed(question, old, new)] * (sorted(old) != sorted(new))
        return found


def resting_on(episode: Lesson, lessons: list[Lesson]) -> Lesson:
    """An episode stands only for as long as the wordings that were learnt with it."""
    return replace(episode, uses=(*episode.uses, *(each.number for each in lessons if each.kind != "episode")))


def essence(lesson: Lesson) -> Lesson:
    return replace(lesson, wording=lesson.wording.casefold(), number=0, turn=None, uses=())
