"""A model's bundle: how it is run, how it fared at the gate, and its card. Its file joins these on export."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from veridic.governance.archives import Archive, write_archive
from veridic.governance.bundles import CARD, DECISION, EVALUATION, LARGEST, Judged
from veridic.governance.cards import at_the_gate, plain
from veridic.governance.gate import Decision
from veridic.learning.examples import as_lines
from veridic.ledger.log import Ledger
from veridic.models.specs import Spec
from veridic.version import VERSION

TYPE = "model"
SPEC = "model.json"


class ModelDecision(Decision, frozen=True, kw_only=True):
    """`brain` and `incumbent` are the ids of the two models."""

    model: str
    suite: str


class Said(Judged, frozen=True):
    reply: str
    """The candidate's."""


class ModelBundle(Struct, frozen=True):
    spec: Spec
    evaluation: list[Said]
    decision: ModelDecision

    @property
    def card(self) -> str:
        spec, file = self.spec, self.spec.core.file
        lines = [
            f"# Model {plain(spec.name)}, {spec.id[:12]}\n",
            "It was measured by the checks of one suite, which say nothing of other tasks.\n",
            f"Kind: {spec.core.kind}" + f", with up to {spec.revisions} revisions" * bool(spec.inner) + ".",
            *([f"File: {plain(Path(file.path).name)}, with the SHA-256 {file.sha256}."] if file else []),
            *([f"Quantised from: {plain(spec.parent.name)}, {spec.parent.id[:12]}."] if spec.parent else []),
            *at_the_gate(self.decision, f"the suite {plain(self.decision.suite)}"),
        ]
        return "\n".join(lines) + "\n"

    @property
    def members(self) -> dict[str, bytes]:
        return {
            SPEC: msgspec.json.format(msgspec.json.encode(self.spec)),
            EVALUATION: as_lines(self.evaluation),
            DECISION: msgspec.json.format(msgspec.json.encode(self.decision)),
            CARD: self.card.encode(),
        }

    def write(self, out: IO[bytes], files: Mapping[str, bytes | Path], ledger: Ledger) -> None:
        spec, decision = self.spec, self.decision
        about = {"model": spec.id, "name": spec.name, "suite": decision.suite, "decision": decision.decision}
        write_archive(out, TYPE, about | {"version": VERSION}, files, ledger)

    def export(self, out: IO[bytes], ledger: Ledger, weights: Path | None) -> None:
        files: dict[str, bytes | Path] = dict(self.members)
        if weights and (file := self.spec.core.file):
            suffix = Path(file.path).suffix
            files[f"file/model{suffix * (suffix.isascii() and suffix[1:].isalnum())}"] = weights
        self.write(out, files, ledger)


def sealed(bundle: ModelBundle, ledger: Ledger) -> bytes:
    bundle.write(out := BytesIO(), bundle.members, ledger)
    return out.getvalue()


def unsealed(content: bytes) -> ModelBundle:
    """For a bundle that the store keeps. The ledger has its hash, so the signature is not checked again."""
    archive = Archive(BytesIO(content))
    return ModelBundle(
        msgspec.json.decode(archive.read(SPEC, LARGEST), type=Spec),
        msgspec.json.Decoder(Said).decode_lines(archive.read(EVALUATION, LARGEST)),
        msgspec.json.decode(archive.read(DECISION, LARGEST), type=ModelDecision),
    )
