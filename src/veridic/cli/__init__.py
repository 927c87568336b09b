"""The command line: arguments in, output out."""

from veridic.cli import asking, keeping, proving
from veridic.cli.edge import veridic

COMMANDS = (
    *(keeping.add, asking.ask, asking.run, keeping.schema, keeping.retire, keeping.compact),
    *(proving.certificate, proving.verify, proving.key, proving.log, proving.check),
)


def main() -> None:
    for command in COMMANDS:
        veridic.add_command(command)
    veridic()
