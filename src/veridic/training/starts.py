"""What a run starts from, and what it leaves."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.models.native.files import Card, Model, Stage, is_factor, load, save
from veridic.models.native.recalling import codes_of, commonest, lookup_for, spellings
from veridic.models.native.settings import Point, Report, Settings
from veridic.models.native.shapes import CODES, GRAMS, Shape
from veridic.models.native.tokens import Tokens, learnt_tokenizer, parsed
from veridic.models.specs import digest
from veridic.training.corpora import tokens_of
from veridic.training.loop import as_arrays, on_device, precision_for
from veridic.training.trunk import Trunk, initial


def untrained(shape: Shape, texts: Iterable[str], seed: int, tokenizer: str | None = None) -> Model:
    """With no tokenizer, it learns one from the texts."""
    texts = list(texts) if shape.ngrams else texts
    tokenizer = tokenizer or learnt_tokenizer(texts, shape.vocabulary)
    shape = replace(shape, vocabulary=parsed(tokenizer).get_vocab_size())
    model = Model(Card(shape, tokenizer), initial(shape, seed))
    if shape.retrieves:
        model.weights[CODES] = codes_of(spellings(model.card))
    if shape.ngrams:
        model.weights[GRAMS] = commonest(tokens_of(texts, Tokens(model.card)), shape.ngrams)
    return model


class TrunkTask:
    """What the tasks that train a trunk have in common. Of an adapter, only the factors are learnt."""

    def __init__(self, start: Model, stage: Stage, settings: Settings, folder: Path) -> None:
        if start.path and folder.absolute() == Path(start.path).parent:
            raise BadInput(f"{folder} holds the model that this starts from. Give another --out.")
        self.card, self.folder, self.seed = start.card, folder, settings.seed
        self.memory: dict[str, list[int]] = {}
        self.stage = replace(stage, parent=start.sha256)
        self.weights = weights = on_device(start.weights, settings, self.learns)
        lookup = lookup_for(start.card, start.weights.get(GRAMS))
        self.trunk = Trunk(start.card.shape, dict(weights), precision_for(settings), lookup)
        self.learnt = {name: each for name, each in weights.items() if each.requires_grad}
        self.identity = digest((self.stage, self.card, [tuple(each.shape) for each in self.learnt.values()]))

    def learns(self, name: str) -> bool:
        return is_factor(name) if self.card.base else name not in (GRAMS, CODES)

    def keep(self, points: list[Point]) -> None:
        stage = replace(self.stage, steps=points[-1].step, loss=round(points[-1].validation, 4))
        own = {name: each for name, each in self.weights.items() if is_factor(name) or not self.card.base}
        save(Model(replace(self.card, lineage=(*self.card.lineage, stage)), as_arrays(own)), self.folder)

    def report(self, points: list[Point]) -> Report:
        model, size = load(self.folder), sum(each.numel() for each in self.learnt.values())
        return Report(str(self.folder), model.sha256, size, points, model.card.lineage[-1].loss)
