"""Making a solver: two proposers, trained apart, and the margin at which their agreement may be spoken."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.governance.calibrating import NEVER, agreements, margin_for
from veridic.learning.examples import Example, as_lines, key_of
from veridic.learning.progress import Progress, watched, within
from veridic.learning.school.levels import School, generated
from veridic.learning.school.stories import FOLDER, stories
from veridic.learning.school.telling import Teller
from veridic.learning.worked import worked_in
from veridic.models.native.files import write_whole
from veridic.models.native.settings import Report, Settings, leads
from veridic.models.solver.files import FILE, Card, Solver, content_of, solver_in
from veridic.models.solver.proposers import LONGEST, Marker, Panel
from veridic.models.solver.steps import MOST_QUANTITIES, Lesson
from veridic.training import encoders, proposing

ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", "intfloat/e5-small-v2")
LAYERS, PROBLEMS, HELD_OUT, FROM_A_STORY = 9, 400_000, 12, 24
"""A proposer's most layers; the school's problems; one in so many examples and stories is held out."""


MOST_PROBLEMS = 10_000_000
LEARNT, CALIBRATING, GATING = range(3)
HELD, CARD = "held-out.jsonl", "card.md"
NEVER_SPEAKS = "No margin is safe on the held-out problems, so it only suggests. Train it for longer, or on more."
WORKSHEET = FOLDER.with_name("worksheet.jsonl")


def use_of(text: str) -> int:
    """What is held out is halved, so that the gate sees nothing by which the margin was chosen."""
    return {0: CALIBRATING, HELD_OUT: GATING}.get(int(key_of(text), 16) % (2 * HELD_OUT), LEARNT)


class Course:
    """What the proposers learn from, and what they never see."""

    def __init__(self, data: Path, sources: Sequence[str], problems: int) -> None:
        """Problems that differ only in their numbers are held out together."""
        self.sources, self.problems, self.worked, self.stories = sources, problems, worked_in(data), stories()
        texts = [lesson.text for lesson in self.worked.values()]
        texts += (each.text for story in self.stories for each in Teller(story, 0).problems(FROM_A_STORY))
        tokenizers = [encoders.pruned(encoders.tokenizer_of(each), texts) for each in sources]
        if any(each[1] != tokenizers[0][1] for each in tokenizers):
            raise BadInput("The encoders have different vocabularies. Give two that share one.")
        self.tokenizer, self.tokens = tokenizers[0]
        self.marker = Marker(self.tokenizer)

    def usable(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        marked = zip(lessons, self.marker.marked([each.text for each in lessons]), strict=True)
        return [each for each, own in marked if len(own.tokens) <= LONGEST and 0 < len(own.places) <= MOST_QUANTITIES]

    def lessons(self, use: int) -> list[Lesson]:
        return self.usable([each for each in self.worked.values() if use_of(each.text) == use])

    def examples(self, use: int) -> list[Example]:
        """The worksheet is all for calibration."""
        own = [each for each, lesson in self.worked.items() if use_of(lesson.text) == use]
        own += worked_in(WORKSHEET) if use == CALIBRATING else ()
        told = (Teller(each, 0).problems(FROM_A_STORY) for each in self.stories if use and use_of(each.title) == use)
        return [each.example for each in own] + [each.example for each in chain(*told)]

    def school_lessons(self, use: int, count: int, seed: int) -> list[Lesson]:
        return self.usable(generated([each for each in self.stories if use_of(each.title) == use], count, seed))

    def task(self, at: int, settings: Settings) -> proposing.Proposing:
        """Each proposer has its own encoder, seed and problems."""
        seed = settings.seed + at
        school = School(self.school_lessons(LEARNT, self.problems, seed)) if self.problems else None
        lessons = self.lessons(LEARNT), self.lessons(CALIBRATING) + self.school_lessons(CALIBRATING, 500, seed)
        network = encoders.first_weights(self.sources[at], LAYERS, self.tokens, seed)
        return proposing.Proposing(network, self.marker, lessons, school, replace(settings, seed=seed))


def trained(course: Course, settings: Settings, out: Path, progress: Progress) -> Report:
    """Each proposer has a folder for its checkpoint, so that a stopped run goes on."""
    count, done = len(course.sources), []
    for at in range(count):
        own = within(progress, 0.95 * at / count, 0.95 * (at + 1) / count)
        own("Generating problems", 0)
        done.append(proposing.trained(course.task(at, settings), settings, out / f"proposer-{at + 1}", own))
    solver = Solver(Card(course.tokenizer, tuple(origin for _, origin in done)), [weights for weights, _ in done])
    return finished(solver, course, out, within(progress, 0.95, 1))


def finished(solver: Solver, course: Course, out: Path, progress: Progress) -> Report:
    """The margin is chosen for the weights as they are served, in 8 bits."""
    examples, panel = course.examples(CALIBRATING), Panel(solver_in(content_of(solver)))
    margin, precision = margin_for(agreements(panel, watched(examples, progress, "Calibrating", 0, 1)), examples)
    seen = tuple(sorted(each.key for each in course.examples(LEARNT)))
    card = replace(solver.card, margin=margin, precision=precision, seen=seen)
    content = content_of(replace(solver, card=card))
    if leads():
        write_whole(out / FILE, content)
        write_whole(out / HELD, as_lines(course.examples(GATING)))
        write_whole(out / CARD, described(card, course, len(examples)).encode())
    parameters = sum(each.size for weights in solver.weights for each in weights.values())
    note = NEVER_SPEAKS if margin == NEVER else f"It speaks at a margin of {margin:.4f}. The gate's suite is {HELD}."
    return Report(str(out), sha256(content).hexdigest(), parameters, notes=[note])


def described(card: Card, course: Course, calibrated_on: int) -> str:
    learnt = sum(use_of(each.title) == LEARNT for each in course.stories)
    lines = (
        "# Solver",
        "It ranks the next step of an English word problem. It sees no number, and its arithmetic is the VM's.",
        *(
            f"- A proposer tuned from `{each.encoder}`, at a temperature of {each.temperature:g}."
            for each in card.proposers
        ),
        f"Each learnt from {len(card.seen):,} worked examples, and drew on {course.problems:,} problems of its own "
        f"that were generated from {learnt:,} model-written stories.",
        NEVER_SPEAKS
        if card.margin == NEVER
        else f"It speaks where two proposers agree at a margin of {card.margin:.4f} or more. That was chosen on "
        f"{calibrated_on:,} held-out problems, where {card.precision:.1%} of such answers were right.",
    )
    return "\n\n".join(lines) + "\n"
