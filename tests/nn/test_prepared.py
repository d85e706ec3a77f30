"""Weights that are kept between predictions never outlive the weights they were made from."""

import numpy as np
import pytest
import torch
from thinc.api import Adam

from spacy_koref.glue.shim import TorchShim
from spacy_koref.nn.linear import Linear
from spacy_koref.nn.prepared import prepared_weights
from spacy_koref.nn.recurrent import BiRNN


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.context = Linear(3, 8), BiRNN(8, 4)

    def forward(self):
        return self.context(self.linear(torch.eye(3)), np.array([2, 1])).float()


@pytest.fixture(params=["auto", "float32", "bfloat16"])
def shim(request):
    torch.manual_seed(0)
    shim = TorchShim(Network, request.param)
    shim.build()
    return shim


def predict(shim):
    with shim.running(is_train=False) as module:
        return module()


def assert_up_to_date(shim, before):
    reloaded = TorchShim(Network, shim.precision).from_bytes(shim.to_bytes())
    assert torch.equal(now := predict(shim), predict(reloaded))
    assert not torch.equal(now, before)
    return now


def test_a_prediction_between_the_gradient_and_the_update_leaves_nothing_stale(shim):
    optimizer = Adam(0.1, use_averages=True)
    for _ in range(3):
        with shim.running(is_train=True) as module:
            module().sum().backward()
        before = predict(shim)
        shim.finish_update(optimizer)
        trained = assert_up_to_date(shim, before)
        with shim.use_params(optimizer.averages):
            assert_up_to_date(shim, trained)
        assert torch.equal(predict(shim), trained)


def test_a_gradient_can_arrive_after_an_update(shim):
    """`nlp.update` steps a shared encoder between its forward pass and its listeners' answer."""
    for _ in range(2):
        with shim.running(is_train=True) as module:
            loss = module().sum()
        shim.finish_update(Adam(0.1))
        loss.backward()
        assert all(weight.grad.any() for weight in module.linear.parameters())


def test_weights_that_torch_overwrites_are_used(shim):
    before = predict(shim)
    shim.module.load_state_dict(Network().state_dict())
    assert_up_to_date(shim, before)


def test_weights_made_in_inference_mode_are_used(shim):
    with torch.inference_mode():
        loaded = TorchShim(Network, shim.precision).from_bytes(shim.to_bytes())
        assert torch.equal(predict(loaded), predict(shim))


@torch.no_grad()
def test_weights_are_prepared_once_for_each_change_of_precision():
    layer, calls = torch.nn.Linear(2, 2), []

    def prepare(weight, bias):
        calls.append(weight)
        return [weight * 2]

    for dtype in (torch.float32, torch.float32, torch.bfloat16, torch.bfloat16):
        with torch.autocast("cpu", torch.bfloat16, dtype == torch.bfloat16):
            assert torch.equal(prepared_weights(layer, prepare)[0], (layer.weight * 2).to(dtype))
    assert len(calls) == 2
