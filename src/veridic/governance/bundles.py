"""A bundle: a brain, with what it was trained on, how it fared at the gate, and its card."""

from hashlib import sha256
from io import BytesIO

import msgspec
from msgspec import Struct

from veridic.brains.brain import Brain, read_brain
from veridic.brains.loading import FILE, WEIGHTS
from veridic.errors import BadInput, Damaged
from veridic.governance.archives import Archive, write_archive
from veridic.governance.cards import card
from veridic.governance.gate import Decision
from veridic.governance.scoring import Verdict
from veridic.learning.examples import Example, as_lines
from veridic.ledger.keys import PublicKey
from veridic.ledger.log import Ledger
from veridic.version import VERSION

TYPE = "bundle"
LARGEST = 1 << 29
TRAINING, EVALUATION, DECISION, CARD = "training.jsonl", "evaluation.jsonl", "decision.json", "card.md"


class Judged(Struct, frozen=True):
    example: Example
    incumbent: Verdict
    candidate: Verdict


class Bundle(Struct, frozen=True):
    brain: Brain
    lineage: list[str]
    """The brains that it was built on, the nearest first."""
    training: list[Example]
    evaluation: list[Judged]
    decision: Decision

    @property
    def card(self) -> str:
        return card(self.brain, self.lineage, self.training, self.decision)


def sealed(bundle: Bundle, ledger: Ledger) -> bytes:
    decision, file = bundle.decision, BytesIO()
    about = {
        "brain": bundle.brain.id,
        "lineage": bundle.lineage,
        "decision": decision.decision,
        "snapshot": decision.snapshot,
        "version": VERSION,
    }
    files = {
        FILE: bundle.brain.content,
        TRAINING: as_lines(bundle.training),
        EVALUATION: as_lines(bundle.evaluation),
        DECISION: msgspec.json.format(msgspec.json.encode(decision)),
        CARD: bundle.card.encode(),
    }
    if bundle.brain.emitter:
        files[WEIGHTS] = bundle.brain.weights
    write_archive(file, TYPE, about, files, ledger)
    return file.getvalue()


def unsealed(archive: Archive, key: PublicKey) -> Bundle:
    """Raises `Damaged` unless every byte is as the holder of this key signed it."""
    if archive.manifest.type != TYPE:
        raise BadInput("That is not a brain's bundle. `veridic brain export` writes one, and `restore` reads a backup.")
    archive.verify(key, LARGEST)
    content = archive.read(FILE, LARGEST)
    brain = read_brain(content, lambda: archive.read(WEIGHTS, LARGEST))
    if sha256(content).hexdigest() != brain.id or archive.manifest.about.get("brain") != brain.id:
        raise Damaged(f"{FILE} is not the brain that the manifest names.")
    try:
        return Bundle(
            brain,
            msgspec.convert(archive.manifest.about.get("lineage"), list[str]),
            msgspec.json.Decoder(Example).decode_lines(archive.read(TRAINING, LARGEST)),
            msgspec.json.Decoder(Judged).decode_lines(archive.read(EVALUATION, LARGEST)),
            msgspec.json.decode(archive.read(DECISION, LARGEST), type=Decision),
        )
    except ValueError as error:
        raise Damaged(f"The bundle's records cannot be read ({error}).") from None
