"""From texts to token windows around the target, and from those to batches of like length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import torch

from lscd_site.modeling.engine.data import Text
from lscd_site.modeling.engine.networks.checkpoints import device

BATCH_TOKENS = {"cpu": 1024, "cuda": 32_768}
MARKS = ["<t>", "</t>"]


class Tokens(NamedTuple):
    """Token ids, of which start:end are the target."""

    ids: list[int]
    start: int
    end: int

    def window(self, size: int) -> Self:
        """At most `size` tokens, centred on the target as far as the text allows."""
        spare = max(size - (self.end - self.start), 0)
        first = max(0, min(self.start - spare // 2, len(self.ids) - size))
        ids = self.ids[first : first + size]
        return self._replace(ids=ids, start=self.start - first, end=min(self.end - first, size))


@dataclass(frozen=True)
class Reader:
    """Tokenises for one model."""

    tokenizer: Any

    def whole(self, texts: Sequence[Text]) -> list[Tokens]:
        """Each text as it stands; the target is every token that overlaps its span."""
        encoded = self._encode([text.context for text in texts], return_offsets_mapping=True)
        read = []
        for text, ids, spans in zip(texts, encoded.input_ids, encoded.offset_mapping, strict=True):
            ids = ids or [self.tokenizer.unk_token_id]
            hit = [i for i, (a, b) in enumerate(spans) if max(a, text.start) < min(b, text.end)]
            read.append(Tokens(ids, hit[0], hit[-1] + 1) if hit else Tokens(ids, 0, len(ids)))
        return read

    def in_parts(self, texts: Sequence[Text], *, marked: bool) -> list[Tokens]:
        """Left context, target and right context apart, as XL-LEXEME and DeepMistake read them.

        XL-LEXEME and XL-DURel also expect the target to be marked.
        """
        marks = MARKS if marked else ["", ""]
        opening, closing = self.tokenizer(marks, add_special_tokens=False).input_ids
        read = []
        for context, start, end in texts:
            start, end = (start, end) if start < end else (0, len(context))
            parts = [context[:start], context[start:end], context[end:]]
            left, target, right = self._encode(parts).input_ids
            target = opening + (target or [self.tokenizer.unk_token_id]) + closing
            read.append(Tokens(left + target + right, len(left), len(left) + len(target)))
        return read

    def framed(self, read: Sequence[Tokens], size: int) -> list[Tokens]:
        """Windows of at most `size` tokens, counting the special ones that the model expects."""
        sample = self.tokenizer("a", return_special_tokens_mask=True)
        special = sample.special_tokens_mask
        before = sample.input_ids[: special.index(0)]
        after = sample.input_ids[len(before) + special.count(0) :]
        windows = (tokens.window(size - sum(special)) for tokens in read)
        return [
            Tokens(before + ids + after, start + len(before), end + len(before))
            for ids, start, end in windows
        ]

    def padded(self, rows: Sequence[list[int]]) -> dict[str, torch.Tensor]:
        """A network's arguments for rows of token ids."""
        longest, pad = max(map(len, rows)), self.tokenizer.pad_token_id or 0
        ids = torch.tensor([row + [pad] * (longest - len(row)) for row in rows])
        mask = torch.arange(longest) < torch.tensor([len(row) for row in rows])[:, None]
        return {"input_ids": ids.to(device()), "attention_mask": mask.long().to(device())}

    def _encode(self, texts: list[str], **options: bool) -> Any:
        return self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True, **options)


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions in groups of like length, so that little of a batch is padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(1, BATCH_TOKENS[device()] // lengths[order[start]])
        yield order[start : start + size]
        start += size


def pool(states: torch.Tensor, spans: Sequence[tuple[int, int]], how: str) -> torch.Tensor:
    """(batch, width) from (batch, tokens, width), over each row's span."""
    start, end = torch.tensor(spans, device=states.device).T[:, :, None]
    position = torch.arange(states.shape[1], device=states.device)
    # Indexing gathers only the spans, which are far shorter than the rows.
    offsets = position[: max(b - a for a, b in spans)]
    rows = torch.arange(len(states), device=states.device)[:, None]
    picked = states[rows, torch.minimum(start + offsets, end - 1)].float()
    if how == "first":
        return picked[:, 0]
    if how == "last":
        return picked[:, -1]
    if how == "max":
        return picked.amax(dim=1)
    return (picked * (start + offsets < end)[..., None]).sum(dim=1) / (end - start)
