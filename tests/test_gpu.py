"""These run where spaCy finds a GPU: NVIDIA's with the extra `cuda`, or Apple's."""

import numpy as np
import pytest
import spacy
import torch
from spacy.cli.train import train
from thinc.api import get_torch_default_device
from thinc.compat import has_gpu

from spacy_koref.cli import main
from spacy_koref.corpora.convert import convert
from spacy_koref.glue.shim import TorchShim
from spacy_koref.nn.recurrent import BiRNN

pytestmark = [
    pytest.mark.skipif(not has_gpu, reason="needs a GPU"),
    pytest.mark.filterwarnings("error:RNN module weights are not part of single contiguous"),
]

TEXT = "김민준은 부산에서 태어났다. 그는 의사다."
CONFIGS = {
    ("klue-ner", "klue-ner/dev.tsv"): ["ner", "ner_stack_lstm", "transformer/ner"],
    ("klue-dp", "klue-dp/dev.tsv"): ["parser_biaffine", "parser_pointer"],
    ("koconovel", "koconovel/dev"): ["mentions", "coref", "coref_pointer"],
    ("modern", "modern/dev/sample.jsonl"): ["coref_joint"],
    ("penman", "korean-amr/dev.txt"): ["amr", "amr_iterative", "amr_stog"],
}


@pytest.fixture
def gpu(bundle):
    """The bundle is loaded first, so that it stays on the CPU."""
    spacy.require_gpu()
    yield get_torch_default_device()
    spacy.require_cpu()


def devices(nlp):
    models = [pipe.model for _, pipe in nlp.pipeline]
    shims = [shim for model in models for node in model.walk() for shim in node.shims]
    return {shim.device.type for shim in shims if isinstance(shim, TorchShim)}


def analysis(doc):
    tokens = [(token.head.i, token.dep_, token.ent_type_) for token in doc]
    return tokens, doc._.resolved_text, [sentence._.amr_status for sentence in doc.sents]


def test_the_bundle_gives_what_it_gives_on_the_cpu(gpu, bundle):
    nlp, texts = spacy.load("spacy_koref"), [TEXT, "", "서울"]
    assert devices(nlp) == {gpu.type}
    assert list(map(analysis, nlp.pipe(texts))) == list(map(analysis, bundle.pipe(texts)))


@pytest.mark.parametrize("processes", ["1", "2"])
def test_the_command_takes_a_gpu(gpu, processes, capsys):
    assert main(["analyze", TEXT, "--format", "resolved", "--gpu-id", "0", "-n", processes]) == 0
    assert capsys.readouterr().out == TEXT.replace("그는", "김민준은") + "\n"


@pytest.mark.parametrize("cell", [torch.nn.LSTM, torch.nn.GRU])
def test_recurrent_layers_give_the_cpus_output_and_gradient(gpu, cell):
    torch.manual_seed(0)
    layer, inputs = BiRNN(3, 4, depth=2, cell=cell), torch.randn(20, 3)

    def run(device):
        outputs = layer.to(device)(inputs.to(device), np.array([2, 10, 1, 7]))
        gradients = torch.autograd.grad(outputs.square().sum(), [*layer.parameters()])
        return [each.cpu() for each in (outputs, *gradients)]

    torch.testing.assert_close(run(gpu), run("cpu"), atol=0.01, rtol=0.01)  # cuDNN rounds to TF32


@pytest.mark.parametrize(
    ("name", "corpus"), [(name, corpus) for corpus, names in CONFIGS.items() for name in names]
)
def test_what_trains_on_a_gpu_loads_on_a_cpu(name, corpus, gpu, korean, deep, repository, tmp_path):
    data = tmp_path / "gold.spacy"
    convert(corpus[0], repository / "assets/samples" / corpus[1], data, korean)
    overrides = {"paths.train": str(data), "paths.dev": str(data), "training.max_steps": 3}
    overrides |= {"vars.transformer": deep} if "transformer" in name else {}
    train(repository / f"configs/{name}.cfg", tmp_path, use_gpu=0, overrides=overrides)
    spacy.require_cpu()
    nlp = spacy.load(tmp_path / "model-last")
    assert devices(nlp) == {"cpu"}
    loss = nlp.meta["performance"][f"{nlp.pipe_names[-1]}_loss"]
    assert 0 < loss < np.inf and nlp(TEXT).text == TEXT
