"""Kiwi's pretrained morpheme vectors, recovered from the similarities that it reports."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from typing import Any

import numpy as np
from spacy.strings import get_string_id

from .kiwi import load_kiwi

VECTOR_WIDTH = 256
_ANCHOR_COUNT = 320


def vector_key(form: str, tag: str) -> int:
    """Morphemes are known by form and tag, because Kiwi's ids change between versions."""
    return get_string_id(f"{form}/{tag}") >> 1


@lru_cache(maxsize=1)
def morpheme_vectors(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys, and the vectors of the `rows` commonest morphemes, strongest axis first.

    With G the cosines among some anchors and (w, V) its top eigenpairs, a morpheme's vector is
    its cosines to the anchors times V / sqrt(w).
    """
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
    strong = np.flatnonzero(values > 1e-4)[-VECTOR_WIDTH:]
    keys = sorted(handles)
    vectors = cosines(handles[key] for key in keys) @ (axes[:, strong] / np.sqrt(values[strong]))
    vectors -= vectors.mean(axis=0)
    principal = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
    table = np.zeros((len(keys), VECTOR_WIDTH), dtype=np.float32)
    table[:, : len(strong)] = vectors @ principal
    return np.array(keys, dtype=np.int64), table


def _morphemes(kiwi: Any) -> Iterator[tuple[int, Any]]:
    """Each morpheme that has a vector, commonest first, with what Kiwi knows it by."""
    for index in count(1):
        try:
            morpheme = kiwi.morpheme(index)
        except (ValueError, IndexError):
            return
        if not morpheme.form:
            continue
        tag = morpheme.tag.partition("-")[0]
        # An allomorph (는, 를) has no vector by its id, but has its base form's by name.
        is_grammatical = tag.startswith(("J", "E", "NP", "NNB"))
        for handle in (index, (morpheme.form, tag)) if is_grammatical else (index,):
            if _has_vector(kiwi, handle):
                yield vector_key(morpheme.form, tag), handle
                break


def _has_vector(kiwi: Any, handle: Any) -> bool:
    try:
        return not np.isnan(kiwi.morpheme_similarity(handle, handle))
    except ValueError:  # the name is unknown or ambiguous
        return False
