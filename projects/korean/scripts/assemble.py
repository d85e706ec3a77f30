"""Join the trained stages into one pipeline, and record the ids of what it trained on."""

import argparse
import shutil
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_koref.annotation import DOC_ID
from spacy_koref.glue.model import get_shim
from spacy_koref.glue.pipe import TaskPipe
from spacy_koref.glue.shim import TorchShim

PIPELINE = ["tok2vec", "parser", "ner", "mentions", "coref", "amr"]
FINDER_SETTINGS = ("tok2vec", "width", "depth", "dropout", "precision")


def join(stages: Path, amr: Path) -> Language:
    """A new pipeline, so that it holds neither the corpora's strings nor the training paths."""
    trained, apart = spacy.load(stages), spacy.load(amr)
    if len({each.get_pipe("tok2vec").model.to_bytes() for each in (trained, apart)}) > 1:
        raise SystemExit(f"{stages} and {amr} were not trained on one encoder.")
    config = trained.config.interpolate()
    components = dict(config["components"])
    components["amr"] = apart.config.interpolate()["components"]["amr"]
    components["amr"]["model"]["precision"] = "auto"  # float32 is for training
    add_tagger(components)
    settings = {"nlp": {**config["nlp"], "pipeline": PIPELINE}, "components": components}
    nlp = spacy.util.load_model_from_config(settings, auto_fill=True)
    nlp.tokenizer.from_bytes(trained.tokenizer.to_bytes())
    for name, source in [*trained.pipeline, ("amr", apart.get_pipe("amr"))]:
        component = nlp.get_pipe(name)
        component.from_bytes(source.to_bytes(exclude=["vocab"]), exclude=["vocab"])
        round_weights(component)
    share_finder(nlp.get_pipe("coref"), nlp.get_pipe("mentions"))
    return nlp


def add_tagger(components: dict[str, Any]) -> None:
    """The settings of a mention tagger that is the resolver's lower layers."""
    resolver = components["coref"]
    resolver["candidates"] = ["mentions", "entities", "phrases"]
    resolver["model"]["precision"] = "auto"  # float32 is for training
    finder = {name: resolver["model"][name] for name in FINDER_SETTINGS}
    tagger = {"@architectures": "spacy_koref.HeadTagger.v1", **finder}
    components["mentions"] = {"factory": "koref_mentions", "model": tagger}


def round_weights(component: Any) -> None:
    for shim in (shim for node in component.model.walk() for shim in node.shims):
        if isinstance(shim, TorchShim):
            shim.round_to_half()


def share_finder(resolver: TaskPipe, tagger: TaskPipe) -> None:
    """With equal weights, the lower layers run once for the two."""
    source, target = get_shim(resolver.model), get_shim(tagger.model)
    target.build(input_width=source.cfg["input_width"], scopes=source.cfg["scopes"])
    target.module.finder.load_state_dict(source.module.finder.state_dict())
    tagger.cfg["labels"] = list(resolver.labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("stages", "amr", "corpus", "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    nlp = join(args.stages, args.amr)
    nlp.meta.update(
        name="koref",
        version=version("spacy_koref"),
        description="Korean parsing, entities, mentions, coreference and AMR",
        license="CC BY-SA 4.0",
        requirements=[f"spacy_koref>={version('spacy_koref')}"],
    )
    shutil.rmtree(args.output, ignore_errors=True)
    nlp.to_disk(args.output)
    # The encoder holds Kiwi's vectors. `spacy package` ships a file of this name.
    kiwi = files("spacy_koref") / "pretrained/kiwi"
    notices = [(kiwi / name).read_bytes() for name in ("NOTICE", "LICENSE.txt")]
    (args.output / "LICENSES_SOURCES").write_bytes(b"\n".join(notices))
    trained_on = {
        path.stem: [doc.user_data[DOC_ID] for doc in DocBin().from_disk(path).get_docs(Vocab())]
        for path in sorted(args.corpus.glob("*/train/*.spacy"))
    }
    srsly.write_gzip_json(args.output / "training_ids.json.gz", trained_on, indent=0)
    print(f"Wrote {args.output}, trained on", {name: len(ids) for name, ids in trained_on.items()})


if __name__ == "__main__":
    main()
