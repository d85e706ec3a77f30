"""Entities as IOBES tags. Tag 0 is O; label n has the tags 4n + 1 to 4n + 4."""

from collections.abc import Iterable, Sized

import numpy as np
import torch

from ..nn.sequences import parts_of

BEGIN, INSIDE, END, SINGLE = range(4)
UNKNOWN = -1
Entity = tuple[int, int, int]  # start, end, label


def tag_count(labels: int) -> int:
    return 4 * labels + 1


def allowed_transitions(labels: int) -> torch.Tensor:
    """Which tag may follow which. The last index is the sentence's boundary."""
    size = tag_count(labels) + 1
    starting = [0, size - 1, *(4 * n + 1 + part for n in range(labels) for part in (BEGIN, SINGLE))]
    allowed = torch.zeros(size, size, dtype=torch.bool)
    allowed[:, starting] = True
    for base in range(1, size - 1, 4):
        for unfinished in (base + BEGIN, base + INSIDE):
            allowed[unfinished] = False
            allowed[unfinished, [base + INSIDE, base + END]] = True
    return allowed


def write_entity(tags: np.ndarray, entity: Entity) -> None:
    start, end, label = entity
    base = 4 * label + 1
    tags[start:end] = base + INSIDE
    tags[start] = base + BEGIN
    tags[end - 1] = base + (SINGLE if end - start == 1 else END)


def read_entities(tags: np.ndarray) -> list[Entity]:
    """The entities of a legal tag sequence."""
    entities, start = [], 0
    places = (tags > 0).nonzero()[0]
    for place, tag in zip(places.tolist(), tags[places].tolist()):
        label, part = divmod(tag - 1, 4)
        if part in (BEGIN, SINGLE):
            start = place
        if part in (END, SINGLE):
            entities.append((start, place + 1, label))
    return entities


def entities_by_doc(tags: np.ndarray, docs: Iterable[Sized]) -> list[list[Entity]]:
    """From the tags of Docs laid end to end."""
    return [read_entities(own) for own in parts_of(tags, map(len, docs))]


def make_legal(tags: np.ndarray, sentence_starts: np.ndarray) -> np.ndarray:
    """Read any tags as conlleval reads their IOB form: an I or E that continues nothing opens."""
    label, part = np.divmod(tags - 1, 4)
    continues = (tags > 0) & np.isin(part, (INSIDE, END)) & (label == np.roll(label, 1))
    continues[sentence_starts] = False
    is_last = ~np.append(continues[1:], False)
    part = np.where(continues, np.where(is_last, END, INSIDE), np.where(is_last, SINGLE, BEGIN))
    return np.where(tags > 0, 4 * label + 1 + part, 0)
