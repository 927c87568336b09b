"""What a run starts from, and what it leaves."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.models.native.files import Card, Model, Stage, is_factor, load, save
from veridic.models.native.settings import Point, Report, Settings
from veridic.models.native.shapes import Shape
from veridic.models.native.tokens import learnt_tokenizer, parsed
from veridic.models.specs import digest
from veridic.training.loop import as_arrays, on_device, precision_for
from veridic.training.trunk import Trunk, initial


def untrained(shape: Shape, texts: Iterable[str], seed: int, tokenizer: str | None = None) -> Model:
    """With no tokenizer, it learns one from the texts."""
    tokenizer = tokenizer or learnt_tokenizer(texts, shape.vocabulary)
    shape = replace(shape, vocabulary=parsed(tokenizer).get_vocab_size())
    return Model(Card(shape, tokenizer), initial(shape, seed))


class TrunkTask:
    """What the tasks that train a trunk have in common. Of an adapter, only the factors are learnt."""

    def __init__(self, start: Model, stage: Stage, settings: Settings, folder: Path) -> None:
        if start.path and folder.absolute() == Path(start.path).parent:
            raise BadInput(f"{folder} holds the model that this starts from. Give another --out.")
        self.card, self.folder, self.seed = start.card, folder, settings.seed
        self.memory: dict[str, list[int]] = {}
        self.stage = replace(stage, parent=start.sha256)
        weights = on_device(start.weights, settings, lambda name: is_factor(name) or not start.card.base)
        self.trunk = Trunk(start.card.shape, weights, precision_for(settings))
        self.learnt = {name: each for name, each in weights.items() if each.requires_grad}
        self.identity = digest((self.stage, self.card, [tuple(each.shape) for each in self.learnt.values()]))

    def keep(self, points: list[Point]) -> None:
        stage = replace(self.stage, steps=points[-1].step, loss=round(points[-1].validation, 4))
        save(Model(replace(self.card, lineage=(*self.card.lineage, stage)), as_arrays(self.learnt)), self.folder)

    def report(self, points: list[Point]) -> Report:
        model, size = load(self.folder), sum(each.numel() for each in self.learnt.values())
        return Report(str(self.folder), model.sha256, size, points, model.card.lineage[-1].loss)
