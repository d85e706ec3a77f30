import numpy as np
import pytest
import torch

from spacy_koref.nn import onednn, recurrent
from spacy_koref.nn.recurrent import BiRNN
from spacy_koref.nn.sequences import dropout


@pytest.mark.parametrize("cell", [torch.nn.LSTM, torch.nn.GRU])
@pytest.mark.parametrize("lengths", [[1], [2, 90, 1, 7], [*range(1, 30)]], ids=len)
def test_each_sequence_is_read_as_if_alone(cell, lengths, monkeypatch):
    monkeypatch.setattr("spacy_koref.nn.recurrent._BLOCK_STEPS", 200)
    torch.manual_seed(0)
    layer = BiRNN(3, 4, cell=cell).double()
    inputs, expected = torch.randn(sum(lengths), 3, dtype=torch.double), []
    for sequence in inputs.split(lengths):
        backwards = layer.backwards[0](sequence.flip(0))[0].flip(0)
        expected.append(torch.cat([layer.forwards[0](sequence)[0], backwards], dim=1))
    both = layer(inputs, np.array(lengths)), torch.cat(expected)
    torch.testing.assert_close(*both)
    gradients = [torch.autograd.grad(each.square().sum(), [*layer.parameters()]) for each in both]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("cell", [torch.nn.LSTM, torch.nn.GRU])
def test_the_form_for_cudnn_gives_the_same(cell):
    torch.manual_seed(0)
    pair = torch.nn.ModuleList([cell(3, 2), cell(3, 2)])
    inputs = torch.randn(5, 2, 3 + recurrent._FLAG_WIDTH)
    weights = [weight for layer in pair for weight in recurrent._with_flag(*layer.parameters())]
    joined = recurrent._run_as_one_layer(pair[0], weights, inputs).flatten(0, 1)
    both = joined, recurrent._run_lanes(*pair, inputs)
    torch.testing.assert_close(*both)
    gradients = [torch.autograd.grad(each.square().sum(), [*pair.parameters()]) for each in both]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize(("reduced", "tolerance"), [(False, 1e-5), (True, 0.03)])
@pytest.mark.parametrize("lengths", [[1], [2, 90, 1, 7], [*range(1, 30)]], ids=len)
def test_packed_weights_predict_what_training_computes(lengths, reduced, tolerance):
    if not onednn.is_available(reduced):
        pytest.skip("oneDNN has no such LSTM on this processor")
    torch.manual_seed(0)
    layer, inputs = BiRNN(40, 96, depth=2), torch.randn(sum(lengths), 40)
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, reduced):
        outputs = layer(inputs, np.array(lengths)).float()
    torch.testing.assert_close(outputs, layer(inputs, np.array(lengths)), atol=tolerance, rtol=0)


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(301, 333), 0.25, training=True)
    assert abs((dropped == 0).float().mean() - 0.25) < 0.01
    assert abs(dropped.mean() - 1) < 0.01
