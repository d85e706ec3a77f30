import numpy as np
import torch

from spacy_koref.korean.tokens.vectors import morpheme_vectors, vector_key
from spacy_koref.nn.packed_table import PackedTable


def test_packed_vectors_keep_words_meanings():
    keys, vectors = morpheme_vectors(3000)
    table = PackedTable(*vectors.shape)
    table.fill(keys, vectors)
    wanted = [vector_key(form, "NNG") for form in ("아버지", "어머니", "경제", "없는낱말")]
    found = table.find(np.array(wanted))
    father, mother, economy, unknown = table(*map(torch.tensor, found)).numpy()
    assert father @ mother > father @ economy + 0.3 * father @ father
    assert not unknown.any()
