"""The command line: arguments in, output out."""

import atexit
import gc
import sys
from io import TextIOWrapper

from veridic.cli import (
    asking,
    brains,
    chatting,
    distilling,
    erasing,
    explaining,
    improving,
    keeping,
    models,
    playing,
    proving,
    reviewing,
    serving,
    sources,
    teaching,
    training,
    vault,
    worlds,
)
from veridic.cli.edge import veridic, world_option

COMMANDS = (
    *(keeping.add, asking.ask, asking.run, explaining.schema, keeping.retire, erasing.erase, keeping.compact),
    *(sources.source, worlds.world),
    *(chatting.chat, serving.serve, serving.mcp, serving.user),
    *(teaching.teach, teaching.confirm, teaching.terms, teaching.import_terms),
    *(improving.improve, improving.evaluate, reviewing.review, improving.harvest, brains.brain, models.model),
    *(proving.certificate, proving.verify, proving.key, proving.log, proving.check, brains.backup, brains.restore),
    *(training.train, distilling.distil),
    vault.vault,
    playing.play,
)
IN_ONE_WORLD = (
    *(keeping.add, asking.ask, asking.run, explaining.schema, keeping.retire, erasing.erase),
    *(chatting.chat, serving.serve, serving.mcp, teaching.teach, teaching.terms, teaching.import_terms),
    *(improving.improve, improving.evaluate, improving.harvest, reviewing.review, *brains.brain.commands.values()),
    playing.play,
)
for command in IN_ONE_WORLD:
    world_option(command)
for command in COMMANDS:
    veridic.add_command(command)

COLLECTED_AFTER = 50_000
"""New objects. Starting up makes many, and frees few."""

__all__ = ["main", "veridic"]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that cannot show a name still gets the answer
    gc.set_threshold(COLLECTED_AFTER)
    atexit.register(gc.freeze)  # so that leaving does not search all that was made for cycles
    veridic()
