"""The command line: arguments in, output out."""

import sys
from io import TextIOWrapper

from veridic.cli import asking, distilling, erasing, explaining, keeping, proving, teaching
from veridic.cli.edge import veridic

COMMANDS = (
    *(keeping.add, asking.ask, asking.run, explaining.schema, keeping.retire, erasing.erase, keeping.compact),
    *(teaching.teach, teaching.confirm, teaching.terms, teaching.import_terms),
    *(proving.certificate, proving.verify, proving.key, proving.log, proving.check),
    distilling.distil,
)
for command in COMMANDS:
    veridic.add_command(command)

__all__ = ["main", "veridic"]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that cannot show a name still gets the answer
    veridic()
