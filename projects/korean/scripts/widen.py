"""Put a frozen transformer beside a pipeline's encoder. Its components read only their own part."""

import argparse
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example

from spacy_koref.corpora.readers.training import create_corpus
from spacy_koref.glue.model import get_shim

SAMPLE_DOCUMENTS, SAMPLE_STEP = 16, 5


def with_components(source: Language, components: dict[str, Any]) -> Language:
    """A pipeline with the source's tokenizer, and with no weights yet."""
    settings = {**source.config.interpolate()["nlp"], "pipeline": list(components)}
    nlp = spacy.util.load_model_from_config(
        {"nlp": settings, "components": components}, auto_fill=True
    )
    nlp.tokenizer.from_bytes(source.tokenizer.to_bytes())
    return nlp


def column_listener(columns: list[list[int]]) -> dict[str, Any]:
    return {
        "@architectures": "spacy_koref.ColumnListener.v1",
        "columns": columns,
        "upstream": "tok2vec",
    }


def copy_weights(source: Any, target: Any) -> None:
    target.from_bytes(source.to_bytes(exclude=["vocab"]), exclude=["vocab"])


def widen(small: Language, transformer: dict[str, Any], sample: list[Example]) -> Language:
    """The sample tells the mean and the spread of each of the transformer's columns."""
    encoder = {
        "@architectures": "spacy_koref.TransformerEncoder.v1",
        **transformer,
        **{"width": None, "trained_layers": 0, "window": 512, "overlap": 48, "save_base": False},
    }
    alone = spacy.registry.resolve({"model": encoder})["model"]
    alone.initialize(X=[example.predicted for example in sample])
    get_shim(alone).round_to_half()
    components = dict(small.config.interpolate()["components"])
    components["tok2vec"]["model"] = encoder | {"beside": components["tok2vec"]["model"]}
    start, width = alone.get_dim("nO"), small.get_pipe("tok2vec").model.get_dim("nO")
    for name in small.pipe_names[1:]:
        components[name]["model"]["tok2vec"] = column_listener([[start, start + width]])
    nlp = with_components(small, {name: components[name] for name in small.pipe_names})
    for layer, source in zip(
        nlp.get_pipe("tok2vec").model.layers, (alone, small.get_pipe("tok2vec").model)
    ):
        layer.from_bytes(source.to_bytes())
    model = nlp.get_pipe("tok2vec").model
    model.set_dim("nO", sum(layer.get_dim("nO") for layer in model.layers))
    for name, component in small.pipeline[1:]:
        copy_weights(component, nlp.get_pipe(name))
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pipeline", "sample", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--transformer", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--revision")
    parser.add_argument("--layers", type=int, nargs="+", default=[6, 8])
    args = parser.parse_args()
    small = spacy.load(args.pipeline, exclude=["mentions", "coref", "amr"])
    examples = create_corpus(args.sample, limit=SAMPLE_DOCUMENTS * SAMPLE_STEP)(small)
    sample = list(islice(examples, 0, None, SAMPLE_STEP))
    base = {"name": args.transformer, "revision": args.revision, "layers": args.layers}
    widen(small, base, sample).to_disk(args.output)


if __name__ == "__main__":
    main()
