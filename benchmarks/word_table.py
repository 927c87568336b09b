"""The word table beside its teacher: top-three recall of a question's relation, and the time to encode a question."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from figures import best_of, timed
from relations import Question, read_suite
from veridic.learning.words.teacher import Teacher
from veridic.vectors.ranking import best, unit
from veridic.vectors.words import SHIPPED, word_table

TOP, BATCH = 3, 64
Nearest = Callable[[str, int], list[tuple[str, float]]]


def teachers_nearest(teacher: Teacher, wordings: dict[str, list[str]]) -> Nearest:
    """The same rule as the table's: a relation scores by the cosine of its best wording."""
    vectors = [unit(teacher.encode([teacher.ids(text) for text in texts])) for texts in wordings.values()]

    def nearest(text: str, k: int) -> list[tuple[str, float]]:
        query = unit(teacher.encode([teacher.ids(text)]))[0]
        return best(list(wordings), np.array([(each @ query).max() for each in vectors]), k)

    return nearest


def recall(nearest: Nearest, texts: Sequence[str], questions: Sequence[Question]) -> float:
    found = ({relation for relation, _ in nearest(text, TOP)} for text in texts)
    return float(np.mean([bool(top & question.relations) for top, question in zip(found, questions, strict=True)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="the folder of simplequestions")
    parser.add_argument("--file", default="questions.jsonl", help="examples.jsonl, while tuning")
    parser.add_argument("--table", type=Path, default=SHIPPED)
    parser.add_argument("--teacher", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    wordings, questions = read_suite(given.suite, given.file)
    table, teacher = word_table(given.table), Teacher(given.teacher)
    print(f"{len(questions):,} questions, {len(wordings)} relations, {sum(map(len, wordings.values()))} wordings\n")
    print("| Figure | Table | Teacher | Ratio |\n|---|---|---|---|")

    texts = [question.text for question in questions]
    rivals = table.among(wordings).nearest, teachers_nearest(teacher, wordings)
    for name, asked in (("topic taken out", [each.without_topic for each in questions]), ("whole question", texts)):
        ours, theirs = (recall(nearest, asked, questions) for nearest in rivals)
        print(f"| Top-three recall, {name} | {ours:.1%} | {theirs:.1%} | {ours / theirs:.1%} |")

    by_length = sorted(texts, key=len)
    batches = [by_length[start : start + BATCH] for start in range(0, len(texts), BATCH)]
    cost, singly, batched = best_of(
        given.runs,
        lambda: timed(lambda: [table.encode(text) for text in texts], len(texts)),
        lambda: timed(lambda: [teacher.encode([teacher.ids(text)]) for text in texts], len(texts)),
        lambda: timed(lambda: [teacher.encode(list(map(teacher.ids, batch))) for batch in batches], len(texts)),
    )
    for name, peer in (("one at a time", singly), (f"the teacher in batches of {BATCH}", batched)):
        print(f"| Encoding a question, {name} | {cost} | {peer} | {peer.seconds / cost.seconds:.0f}x |")


if __name__ == "__main__":
    main()
