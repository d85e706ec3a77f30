import pytest
import torch

from spacy_koref.coref.networks.pointer import stop_at_first_match


def test_a_pointer_stops_at_the_first_match_or_at_itself():
    matches = torch.tensor([[0.9, 0.2, 0.5, 0.5], [0.9, 0.9, 0.1, 0.5]])
    first, second = stop_at_first_match(matches.logit()).exp().tolist()
    assert first == pytest.approx([0.2, 0.2, 0.4, 0.2])
    assert second[1:] == pytest.approx([0.45, 0.1, 0.45])
