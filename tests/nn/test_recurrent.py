import numpy as np
import torch

from spacy_koref.nn.recurrent import BiRNN
from spacy_koref.nn.sequences import dropout


def test_each_sequence_is_read_as_if_alone():
    torch.manual_seed(0)
    layer, lengths = BiRNN(3, 4), [2, 400, 1, 7]
    inputs, expected = torch.randn(sum(lengths), 3), []
    for sequence in inputs.split(lengths):
        backwards = layer.backwards[0](sequence.flip(0))[0].flip(0)
        expected.append(torch.cat([layer.forwards[0](sequence)[0], backwards], dim=1))
    torch.testing.assert_close(layer(inputs, np.array(lengths)), torch.cat(expected))


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(301, 333), 0.25, training=True)
    assert abs((dropped == 0).float().mean() - 0.25) < 0.01
    assert abs(dropped.mean() - 1) < 0.01
