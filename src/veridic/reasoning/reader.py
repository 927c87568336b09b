"""The reader: from a question to the readings that the disposer accepts and that come first."""

from collections.abc import Iterator

from msgspec import Struct

from veridic.language.lexicon import Lexicon
from veridic.language.marks import Marker, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.bridges import Bridges
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.disposer import Objection, dispose
from veridic.reasoning.grammar.questions import sketches
from veridic.reasoning.grounding import Grounder
from veridic.reasoning.preferences import cost
from veridic.reasoning.readings import Reading
from veridic.reasoning.ways import Ways

MOST_JUDGED = 200


class Verdict(Struct, frozen=True):
    reading: Reading
    cost: int
    judged: Compiled | Objection


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.sorts, self.marker = Sorts(self.lexicon), Marker(self.lexicon)
        self.bridges = Bridges(self.sorts)
        self.ways = Ways(self.sorts, self.bridges)

    def propose(self, question: Question, sound_only: bool = True) -> list[Reading]:
        grounder = Grounder(question, self.ways, sound_only)
        return [Reading(root, each.whether) for each in sketches(question) for root in grounder.parts(each.root)]

    def judge(self, question: Question, readings: list[Reading]) -> Iterator[Verdict]:
        """Verdicts in order of preference, up to the last that ties with the first reading accepted."""
        best = None
        for price, _, reading in sorted((cost(reading), at, reading) for at, reading in enumerate(readings))[:MOST_JUDGED]:
            if best is not None and price > best:
                return
            verdict = Verdict(reading, price, dispose(question, reading, self.bridges))
            best = price if isinstance(verdict.judged, Compiled) else best
            yield verdict
