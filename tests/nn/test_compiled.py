import platform
from functools import partial

import numpy as np
import pytest
import torch

from spacy_koref.glue.shim import TorchShim
from spacy_koref.nn import compiled
from spacy_koref.nn.linear import Linear
from spacy_koref.nn.recurrent import BiRNN
from spacy_koref.nn.sequences import bag_sums, range_sums

pytestmark = pytest.mark.skipif(
    platform.system() != "Linux" or not torch.cpu.get_capabilities().get("avx2"),
    reason="the kernels are for Linux with AVX2",
)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def predict(layer, *inputs):
    with torch.inference_mode(), compiled.chosen():
        return layer(*inputs)


def test_installing_compiled_the_kernels():
    assert compiled.is_available()


@pytest.mark.parametrize("shape", [(), (0,), (1,), (5,), (97,), (7, 90)])
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 1), (23, 5), (64, 32), (833, 250)])
@pytest.mark.parametrize("bias", [True, False])
def test_a_product_is_close_to_the_exact_one(shape, inputs, outputs, bias):
    layer, rows = Linear(inputs, outputs, bias), torch.randn(*shape, inputs)
    torch.testing.assert_close(predict(layer, rows), layer(rows), atol=2e-3, rtol=0)


@pytest.mark.parametrize("size", [0, 1e-9, 1, 1e9])
@pytest.mark.parametrize("row", [torch.ones(4096), torch.eye(4096)[7]], ids=["even", "one"])
def test_the_largest_sums_do_not_overflow(row, size):
    layer = Linear(4096, 2, bias=False)
    layer.weight.data = torch.stack([row, -row])
    torch.testing.assert_close(predict(layer, size * row), layer(size * row), atol=0, rtol=1e-3)


def test_a_transposed_table_is_read_by_its_rows():
    layer, rows = Linear(20, 9), torch.randn(20, 7).T
    assert torch.equal(predict(layer, rows), predict(layer, rows.contiguous()))


def test_a_row_that_is_no_number_stays_so_and_spoils_no_other():
    rows = torch.randn(3, 20)
    rows[1, 4] = torch.nan
    assert predict(Linear(20, 9), rows).isnan().sum(dim=1).tolist() == [0, 9, 0]


@pytest.mark.parametrize("lengths", [[1], [2, 300, 1, 7], [*range(1, 60)]], ids=len)
@pytest.mark.parametrize(("inputs", "width"), [(5, 6), (40, 200), (64, 64)])
@pytest.mark.parametrize("size", [1, 300])
def test_an_lstm_is_close_to_the_exact_one(lengths, inputs, width, size):
    layer, rows = BiRNN(inputs, width, depth=2), size * torch.randn(sum(lengths), inputs)
    both = predict(layer, rows, np.array(lengths)), layer(rows, np.array(lengths))
    assert not torch.equal(*both)
    torch.testing.assert_close(*both, atol=1e-3 * size, rtol=0)


@pytest.mark.parametrize("threads", [1, 3])
def test_no_bit_of_a_result_depends_on_the_batch_or_the_threads(threads, monkeypatch):
    linear, lstm, lengths = Linear(30, 41), BiRNN(41, 50, depth=2), np.arange(60, 0, -2) % 47
    rows = torch.randn(lengths.sum(), 30) * torch.rand(lengths.sum(), 1) * 10
    alone = [
        predict(lstm, predict(linear, part), np.array([len(part)]))
        for part in rows.split(lengths.tolist())
    ]
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    assert torch.equal(predict(lstm, predict(linear, rows), lengths), torch.cat(alone))


@pytest.mark.parametrize(
    ("rows", "lengths", "cause"),
    [
        (torch.zeros(4, 3), [3], "lengths that add up"),
        (torch.zeros(4, 3), [5, -1], "lengths that add up"),
        (torch.zeros(4, 5), [4], "as wide as the layer"),
        (torch.zeros(4, 3).double(), [4], "another type"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(rows, lengths, cause):
    with pytest.raises(ValueError, match=cause):
        predict(BiRNN(3, 4), rows, np.array(lengths))


@pytest.mark.parametrize("padding", [None, 0])
@pytest.mark.parametrize("count", [0, 1, 40])
def test_sums_of_rows_are_those_of_torch(count, padding):
    table, bags = torch.randn(9, 30)[:, 3:24], torch.randint(9, (count, 5), dtype=torch.uint8)
    starts, lengths = np.arange(count) % 6, np.arange(count) % 4
    for function, arguments in [(bag_sums, (bags, padding)), (range_sums, (starts, lengths))]:
        torch.testing.assert_close(
            predict(function, table, *arguments), function(table, *arguments)
        )


@pytest.mark.parametrize("row", [-1, 9])
def test_a_row_outside_the_table_is_refused(row):
    with pytest.raises(ValueError, match="rows that the table has"):
        predict(bag_sums, torch.zeros(9, 4), torch.tensor([[2, row]]))


@pytest.mark.parametrize("is_train", [False, True])
@pytest.mark.parametrize("precision", ["auto", "float32", "bfloat16"])
def test_the_kernels_serve_only_predictions_of_automatic_precision(precision, is_train):
    shim = TorchShim(partial(Linear, 2, 2), precision)
    shim.build()
    with shim.running(is_train=is_train):
        assert compiled.is_chosen() == (precision == "auto" and not is_train)
    assert not compiled.is_chosen()
