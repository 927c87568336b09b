"""`distil`."""

from pathlib import Path

import click

from veridic.cli.edge import FILE, json_option, print_json, progress_bar, read_text
from veridic.cli.text import counted, inert
from veridic.errors import BadInput


@click.command()
@click.argument("words", type=FILE)
@click.option("--out", type=FILE, required=True, help="Where to write the table.")
@click.option("--attract", type=FILE, help="Pairs to draw together: synonyms.")
@click.option("--repel", type=FILE, help="Pairs to push apart: antonyms and rival names.")
@click.option("--generalise", is_flag=True, help="Let the pairs move every word, and not only their own.")
@click.option(
    "--teacher",
    default="Xenova/all-MiniLM-L6-v2",
    show_default=True,
    metavar="NAME|DIR",
    help="A sentence encoder in ONNX, on the Hugging Face Hub or in a folder.",
)
@click.option(
    "--hold-out",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="SHARE",
    help="Train on no pair that has one of this share of the words.",
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Fixes every draw, and what is held out.")
@json_option
def distil(
    words: Path,
    out: Path,
    attract: Path | None,
    repel: Path | None,
    generalise: bool,
    teacher: str,
    hold_out: float,
    seed: int,
    as_json: bool,
) -> None:
    """Make a word table from a sentence encoder.

    WORDS has a word a line, with its count in some corpus if you have one. A file of pairs has two words a line.
    This needs the extra `distil`, and fetches a teacher that is not on this machine.
    """
    from veridic.learning.words.word_lists import parse_counts, parse_pairs

    counts = parse_counts(read_text(words), str(words))
    near, far = (parse_pairs(read_text(path), str(path)) if path else set() for path in (attract, repel))
    if not out.parent.is_dir():
        raise BadInput(f"{out.parent} is not a folder. Make it, or give another --out.")

    from veridic.learning.words import distilling
    from veridic.learning.words.teacher import Teacher

    model = Teacher(teacher)
    with progress_bar() as progress:
        table, made = distilling.distil(
            model, counts, near, far, generalise=generalise, hold_out=hold_out, seed=seed, progress=progress
        )
    table.save(out)
    if as_json:
        print_json(made)
    else:
        click.echo(f"Wrote {counted(made.words, 'word')} and {counted(made.pieces, 'piece')} to {inert(str(out))}.")
        click.echo(f"Pairs: {made.attracted:,} attracted, {made.repelled:,} repelled, {made.held_out:,} held out.")
