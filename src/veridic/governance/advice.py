"""What to look at after a round: the answers that the candidate got wrong, and the words that it did not learn."""

from collections import Counter
from collections.abc import Iterator

from veridic.facts.view import View
from veridic.governance.bundles import Bundle
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.refusing.diagnosis import troubled_spans
from veridic.vm.manifest import Manifest

SHOWN = 5


def advice(bundle: Bundle, view: View) -> Iterator[str]:
    pipeline = Pipeline(view, bundle.brain)
    wrong = [each.example for each in bundle.evaluation if each.candidate == "wrong" != each.incumbent]
    for example in wrong[:SHOWN]:
        reply = pipeline.ask(example.question, Manifest(), suggesting=False)
        yield f"Wrong: '{example.question}' was read as {reply.reading}" + "".join(
            f"; {each}" for each in reply.induced
        )
    missed = (each.example for each in bundle.evaluation if each.candidate == "refused")
    marked = (pipeline.reader.marker.mark(each.question) for each in missed)
    words = Counter(question.words(*span).casefold() for question in marked for span in troubled_spans(question))
    if common := [f"'{text}' ({count:,})" for text, count in words.most_common(SHOWN) if count > 1]:
        yield f"Still unknown in held-out questions: {', '.join(common)}. `veridic teach` gives a word a meaning."
