"""The bundle's networks take tensors alone, so torch can export them for text of any length."""

import pytest
import torch
from torch.export import Dim, export
from torch.export._patches import register_lstm_while_loop_decomposition
from torch.utils._pytree import tree_map

from spacy_koref.glue.model import get_shim

# The names are invented.
TEXTS = [
    "김민준은 부산에서 태어났다. 그는 의사다. 이듬해 서울로 떠났다.",
    "그녀는 대전에 산다. 박서연 교수다.",
    "박서연 교수는 “저는 바쁩니다”라고 말했다. 곧 대전으로 돌아갔다.\n" * 4,
]


def arguments_of(network, nlp):
    """What the network is called with, for a batch of two texts and then for one of three."""
    calls = []
    with network.register_forward_pre_hook(lambda _, arguments: calls.append(arguments)):
        for count in (2, 3):
            list(nlp.pipe(TEXTS[:count]))
    return tree_map(lambda each: each.clone() if torch.is_tensor(each) else each, calls)


def any_length(argument):
    return {0: Dim.DYNAMIC} if torch.is_tensor(argument) else Dim.DYNAMIC


@pytest.mark.filterwarnings("ignore:_check_is_size:FutureWarning")  # from within torch
@pytest.mark.parametrize(
    ("component", "part"),
    [
        ("tok2vec", ""),
        ("parser", ""),
        ("ner", ""),
        ("ner", "patterns"),
        ("mentions", "finder"),
        ("coref", ""),
        ("coref", "linker"),
    ],
)
def test_what_is_exported_on_one_batch_reads_another(bundle, component, part):
    network = get_shim(bundle.get_pipe(component).model).module.get_submodule(part)
    first, second = arguments_of(network, bundle)
    # torch.onnx.export sets this too. Without it, an LSTM is unrolled for one length.
    with torch.no_grad(), register_lstm_while_loop_decomposition():
        exported = export(network, first, dynamic_shapes=tree_map(any_length, first)).module()
        torch.testing.assert_close(exported(*second), network(*second), atol=1e-4, rtol=1e-4)
