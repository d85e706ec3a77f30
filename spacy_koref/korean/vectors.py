"""Kiwi's pretrained morpheme vectors, recovered from the similarities that it reports."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import Any

import numpy as np
from spacy.strings import get_string_id

from .kiwi import load_kiwi

_KIWI_WIDTH = 256
_ANCHOR_COUNT = 384


def vector_key(form: str, tag: str) -> int:
    """Morphemes are known by form and tag, because Kiwi's ids change between versions."""
    return get_string_id(f"{form}/{tag}") >> 1


@lru_cache(maxsize=1)
def morpheme_vectors(rows: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys, and the int8 vectors of the `rows` commonest morphemes, strongest axis first.

    With G the cosines among some anchors and (w, V) its top eigenpairs, a morpheme's vector is
    its cosines to the anchors times V / sqrt(w).
    """
    if not 0 < width <= _KIWI_WIDTH:
        raise ValueError(f"Kiwi's vectors have 1 to {_KIWI_WIDTH} dimensions, not {width}.")
    kiwi = load_kiwi(())
    handles: dict[int, Any] = {}
    for key, handle in islice(_morphemes(kiwi), rows):
        handles.setdefault(key, handle)
    ids = [handle for handle in handles.values() if isinstance(handle, int)]
    anchors = ids[:: max(1, len(ids) // _ANCHOR_COUNT)][:_ANCHOR_COUNT]
    similarity = kiwi.morpheme_similarity

    def cosines(morphemes: Any) -> np.ndarray:
        return np.array([[similarity(m, anchor) for anchor in anchors] for m in morphemes])

    values, axes = np.linalg.eigh(cosines(anchors))
    strong = np.flatnonzero(values > 1e-4)[-_KIWI_WIDTH:]
    keys = sorted(handles)
    vectors = cosines(handles[key] for key in keys) @ (axes[:, strong] / np.sqrt(values[strong]))
    vectors -= vectors.mean(axis=0)
    principal = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :width]
    table = np.zeros((len(keys), width))
    table[:, : principal.shape[1]] = vectors @ principal
    scaled = np.round(table * 24 / table.std()).clip(-127, 127)
    return np.array(keys, dtype=np.int64), scaled.astype(np.int8)


def _morphemes(kiwi: Any) -> Iterator[tuple[int, Any]]:
    """Each morpheme that has a vector, commonest first, with what Kiwi knows it by."""
    for index in count(1):
        try:
            morpheme = kiwi.morpheme(index)
        except (ValueError, IndexError):
            return
        if not morpheme.form:
            continue
        key = vector_key(morpheme.form, morpheme.tag.partition("-")[0])
        if not np.isnan(kiwi.morpheme_similarity(index, index)):
            yield key, index
