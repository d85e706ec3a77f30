from functools import partial

import pytest
import srsly
import torch
from thinc.api import Adam

from spacy_koref.glue.shim import TorchShim, _has_fast_bfloat16


def make_shim():
    return TorchShim(partial(torch.nn.Linear, out_features=64), "float32")


@pytest.fixture
def shim():
    shim = make_shim()
    shim.build(in_features=32)
    return shim


def test_weights_load_without_pickle_and_rounded_ones_take_half_the_room(shim, monkeypatch):
    monkeypatch.delattr("pickle.loads")
    monkeypatch.delattr("torch.load")
    sizes = []
    for _ in range(2):
        sizes.append(len(data := shim.to_bytes()))
        assert torch.equal(make_shim().from_bytes(data).module.weight, shim.module.weight)
        shim.round_to_half()
    assert sizes[1] < 0.55 * sizes[0]


def test_a_newer_format_is_refused(shim):
    saved = srsly.msgpack_loads(shim.to_bytes()) | {"format": 99}
    with pytest.raises(ValueError, match="newer spacy_koref"):
        make_shim().from_bytes(srsly.msgpack_dumps(saved))


def test_the_optimizers_averages_reach_the_module(shim):
    optimizer = Adam(0.1, use_averages=True)
    shim.module(torch.ones(32)).sum().backward()
    shim.finish_update(optimizer)
    trained = shim.module.weight.detach().clone()
    with shim.use_params(optimizer.averages):
        assert not torch.equal(shim.module.weight, trained)
    assert torch.equal(shim.module.weight, trained)


def test_training_a_copy_leaves_the_original_alone(shim):
    optimizer, copy = Adam(0.1, use_averages=True), shim.copy()
    before = shim.module.weight.detach().clone()
    copy.module(torch.ones(32)).sum().backward()
    copy.finish_update(optimizer)
    with shim.use_params(optimizer.averages):
        assert torch.equal(shim.module.weight, before)


def test_it_moves_to_the_kind_of_device_that_is_named(shim):
    shim.to_device("cpu", -1)
    assert shim.device.type == "cpu"
    shim.to_device("meta", 0)
    assert shim.device.type == "meta"


@pytest.mark.parametrize(
    ("name", "flags", "fast"),
    [
        ("AMD EPYC", ["avx512_bf16"], True),
        ("AMD EPYC", [], False),
        ("Intel Xeon", ["avx512_bf16", "amx_bf16"], True),
        ("Intel Xeon", ["avx512_bf16"], False),
    ],
)
def test_bfloat16_is_chosen_only_where_it_is_faster(name, flags, fast, monkeypatch):
    capabilities = {"cpu_name": name, **dict.fromkeys(flags, True)}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert _has_fast_bfloat16.__wrapped__() == fast
