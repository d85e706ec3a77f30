"""Join the trained stages into one pipeline, and record the ids of what it trained on."""

import argparse
import shutil
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_koref.annotation import DOC_ID
from spacy_koref.glue.shim import TorchShim


def join(stages: Path, amr: Path, ner: Path) -> Language:
    """A new pipeline, so that it holds neither the corpora's strings nor the training paths."""
    trained, apart = spacy.load(stages), {"amr": spacy.load(amr), "ner": spacy.load(ner)}
    if len({each.get_pipe("tok2vec").model.to_bytes() for each in [trained, *apart.values()]}) > 1:
        raise SystemExit(f"{stages}, {amr} and {ner} were not trained on one encoder.")
    config = trained.config.interpolate()
    components = dict(config["components"])
    for name, stage in apart.items():
        components[name] = stage.config.interpolate()["components"][name]
    components["ner"]["rules"] = {"@misc": "spacy_koref.KoreanEntityRules.v1"}
    settings = {**config["nlp"], "pipeline": [*trained.pipe_names, "amr"]}
    nlp = spacy.util.load_model_from_config(
        {"nlp": settings, "components": components}, auto_fill=True
    )
    nlp.tokenizer.from_bytes(trained.tokenizer.to_bytes())
    for name, component in nlp.pipeline:
        source = apart.get(name, trained)
        component.from_bytes(source.get_pipe(name).to_bytes(exclude=["vocab"]), exclude=["vocab"])
        for shim in (shim for node in component.model.walk() for shim in node.shims):
            if isinstance(shim, TorchShim):
                shim.round_to_half()
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("stages", "amr", "ner", "corpus", "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    nlp = join(args.stages, args.amr, args.ner)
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
