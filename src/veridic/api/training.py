"""Training from Python, where no store is needed. `Veridic.tuning` has the rest."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.ingest.decoding import text_of
from veridic.learning.progress import Progress, unwatched
from veridic.models.native.files import FILE, Model, load, save
from veridic.models.native.settings import Report, settings_of
from veridic.models.native.shapes import PRESETS, Kind, Shape

File = str | PathLike[str]
MOST_NGRAMS = 100_000


def paths(given: File | Iterable[File]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given))


def loaded(source: File) -> Model:
    """A text may also be a name on the Hugging Face Hub."""
    return load(source if isinstance(source, str) else Path(source))


def shape_of(preset: str | None, kind: Kind | None) -> Shape:
    if (preset := preset or "tiny") not in PRESETS or kind not in (None, "attention", "hybrid"):
        raise BadInput(f"The presets are {', '.join(PRESETS)}, and the kinds are attention and hybrid.")
    return replace(PRESETS[preset], kind=kind or "attention")


def pretrain(
    text: File | Iterable[File],
    out: File,
    *,
    preset: str | None = None,
    kind: Kind | None = None,
    ngrams: int = 0,
    retrieval_head: bool = False,
    base: File | None = None,
    tokenizer: File | None = None,
    validation: File | Iterable[File] = (),
    progress: Progress | None = None,
    **settings: Any,
) -> Report:
    """Train a new model of a preset on text, or go on with a `base`."""
    from veridic.training import corpora, pretraining, starts

    chosen, shape, progress = settings_of(settings), shape_of(preset, kind), progress or unwatched
    if base and (preset or kind or ngrams or retrieval_head):
        raise BadInput("A model that --base names has its shape already. Leave out --preset, --kind and their like.")
    if not 0 <= ngrams <= MOST_NGRAMS:
        raise BadInput(f"An n-gram memory has up to {MOST_NGRAMS:,} rows.")
    shape = replace(shape, ngrams=ngrams, retrieves=retrieval_head)
    progress("Reading the text", 0)
    corpus = corpora.corpus_of(paths(text), paths(validation))
    given = text_of(Path(tokenizer))[0].decode() if tokenizer else None
    start = loaded(base) if base else starts.untrained(shape, corpora.pieces_of(corpus.training), chosen.seed, given)
    if given not in (None, start.card.tokenizer):
        raise BadInput(f"{tokenizer} is not the tokenizer that {base} was trained with. Leave out --tokenizer.")
    return pretraining.pretrain(start, corpus, chosen, Path(out), progress)


def solver(
    data: File,
    out: File,
    *,
    encoders: Sequence[str] = (),
    problems: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Report:
    """Train the proposers of a solver of word problems, on worked examples and in the school, and calibrate it."""
    from veridic.governance import solvers

    chosen, progress = settings_of(settings), progress or unwatched
    if len(encoders) == 1 or not 0 <= (problems or 0) <= solvers.MOST_PROBLEMS:
        raise BadInput(f"A solver has two encoders or more, and up to {solvers.MOST_PROBLEMS:,} generated problems.")
    progress("Reading the examples", 0)
    course = solvers.Course(
        Path(data), encoders or solvers.ENCODERS, solvers.PROBLEMS if problems is None else problems
    )
    return solvers.trained(course, chosen, Path(out), progress)


def grow(model: File, out: File, *, widen: int = 1, deepen: int = 0, seed: int = 0) -> Report:
    """Make it `widen` times as wide, and `deepen` layers deeper. It computes the same function."""
    from veridic.training.growing import grown
    from veridic.training.loop import alone_in

    larger = grown(loaded(model), widen, deepen, seed)
    with alone_in(folder := Path(out)):
        if (folder / FILE).exists():
            raise BadInput(f"{folder} already holds a model. Give another --out.")
        save(larger, folder)
    return Report(str(folder), load(folder).sha256, larger.card.shape.parameters)


def export(model: File, path: File, *, half: bool = False) -> str:
    """Write it as GGUF, in 32 bits or 16. Returns the SHA-256 of the model that it was made from."""
    from veridic.models.native import exporting

    exporting.export(source := loaded(model), Path(path), half)
    return source.sha256


def sample(model: File, prompt: str, *, tokens: int = 100, temperature: float = 0, seed: int = 0) -> str:
    """What it writes after a prompt. This needs no torch."""
    from veridic.models.native.generated import Speakers

    return Speakers(loaded(model)).to(prompt).reply(prompt, tokens, temperature, seed)


def nearest(model: File, prompt: str, symbols: Sequence[str]) -> list[tuple[str, float]]:
    """How likely a retrieval head finds each symbol to come next, the likeliest first. They may all be new to it."""
    from veridic.models.native.speaking import Speaker

    return Speaker(loaded(model)).nearest(prompt, symbols)
