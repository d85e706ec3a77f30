import pytest
import torch

from spacy_koref.coref.networks.pointer_decoding import (
    kept_pointers,
    likeliest_links,
    links_by_chain,
)

# Mention 0 is torn between 2 and 3, which are one entity.
POINTERS = [{1: 0.35, 3: 0.3, 2: 0.25, 0: 0.1}, {1: 0.9, 2: 0.1}, {3: 0.8, 2: 0.2}, {3: 1.0}]


def test_the_paper_takes_the_likeliest_pointer():
    assert likeliest_links(POINTERS) == [(0, 1, 0.9), (2, 3, 0.8)]


def test_pointers_into_one_chain_add_up():
    assert links_by_chain(POINTERS) == [(0, 3, pytest.approx(0.55)), (2, 3, 0.8)]


def test_an_unlikely_pointer_to_itself_still_counts_in_a_links_score():
    probabilities = torch.tensor([[0.01, 0.09, *[0.03] * 30]])
    assert likeliest_links(kept_pointers(probabilities, 0)) == [(0, 1, pytest.approx(0.99))]
