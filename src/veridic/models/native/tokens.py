"""Text to tokens and back. What a user writes is never taken for a control token."""

from collections.abc import Iterable

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from veridic.errors import BadInput
from veridic.models.native.files import Card

END, OPEN, CLOSE = "<|endoftext|>", "<|im_start|>", "<|im_end|>"
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
"""ChatML, which `Tokens.prompt` writes too."""


def learnt_tokenizer(texts: Iterable[str], size: int) -> str:
    """Byte-level BPE, which splits text as GPT-2 does. A small corpus gives fewer tokens than `size`."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        special_tokens=[END, OPEN, CLOSE],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return str(tokenizer.to_str())


def parsed(tokenizer: str) -> Tokenizer:
    try:
        return Tokenizer.from_str(tokenizer)
    except Exception as error:  # the library raises nothing narrower
        raise BadInput(f"The tokenizer cannot be read ({error}). Give a tokenizer.json.") from None


class Tokens:
    def __init__(self, card: Card) -> None:
        self.tokenizer, self.role = parsed(card.tokenizer), card.role
        self.tokenizer.encode_special_tokens = True
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        if (size := self.tokenizer.get_vocab_size()) > card.shape.vocabulary:
            raise BadInput(
                f"The tokenizer has {size:,} tokens, and the model {card.shape.vocabulary:,}. Use the model's own."
            )
        added = self.tokenizer.get_added_tokens_decoder()
        self.controls: dict[str, int] = {each.content: at for at, each in added.items() if each.special}
        if not (ends := [self.controls[each] for each in (END, "</s>", "<|end_of_text|>") if each in self.controls]):
            raise BadInput(f"The tokenizer has no token that ends a text, such as {END}. Use another.")
        self.end, self.chats = ends[0], {OPEN, CLOSE} <= self.controls.keys()
        self.stop = self.controls[CLOSE] if self.chats and self.role != "text" else self.end

    def of(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False).ids)

    def text(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens))

    def prompt(self, text: str) -> list[int]:
        """All that comes before the reply. An emitter is not to tell questions apart by their capitals."""
        text = text.lower() if self.role == "emitter" else text
        if self.role == "text":
            return self.of(text) or [self.end]
        if not self.chats:
            return self.of(f"{text}\n")
        opening = self.controls[OPEN]
        return [opening, *self.of(f"user\n{text}"), self.stop, *self.of("\n"), opening, *self.of("assistant\n")]

    def reply(self, text: str) -> list[int]:
        return [*self.of(text), self.stop]
