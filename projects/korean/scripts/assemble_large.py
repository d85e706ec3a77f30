"""Join the default pipeline and the stages that read the transformer into the large pipeline."""

import argparse
import shutil
from pathlib import Path
from typing import Any

import spacy
from assemble import PIPELINE, add_tagger, round_weights, share_finder
from spacy.language import Language
from widen import column_listener, copy_weights, with_components

from spacy_koref.glue.model import get_shim
from spacy_koref.large import save_large

ENSEMBLES = {"parser": "spacy_koref.BiaffineEnsemble.v1", "ner": "spacy_koref.LSTMCRFEnsemble.v1"}


def as_member(model: dict[str, Any], columns: list[list[int]]) -> dict[str, Any]:
    shared = ("@architectures", "tok2vec", "precision")
    return {"columns": columns} | {name: model[name] for name in model if name not in shared}


def join(default: Language, stages: dict[str, Language]) -> Language:
    """The parser and the entity tagger are the default's, each with a new one beside it."""
    wide = stages["coref"]
    components = dict(default.config.interpolate()["components"])
    for name in ("tok2vec", "coref"):
        components[name] = wide.config.interpolate()["components"][name]
    add_tagger(components)
    start, width = (layer.get_dim("nO") for layer in wide.get_pipe("tok2vec").model.layers)
    small_columns = [[start, start + width]]
    components["amr"]["model"]["tok2vec"] = column_listener(small_columns)
    for name, architecture in ENSEMBLES.items():
        new = stages[name].config.interpolate()["components"][name]["model"]
        components[name]["model"] = {
            "@architectures": architecture,
            "members": [
                as_member(components[name]["model"], small_columns),
                as_member(new, new["tok2vec"]["columns"]),
            ],
            "tok2vec": components["coref"]["model"]["tok2vec"],
        }
    nlp = with_components(default, {name: components[name] for name in PIPELINE})
    for name, source in (("tok2vec", wide), ("coref", wide), ("amr", default)):
        copy_weights(source.get_pipe(name), nlp.get_pipe(name))
    for name in ENSEMBLES:
        fill(
            nlp.get_pipe(name), [default.get_pipe(name), stages[name].get_pipe(name)], start + width
        )
    for name in (*ENSEMBLES, "coref"):
        round_weights(nlp.get_pipe(name))
    share_finder(nlp.get_pipe("coref"), nlp.get_pipe("mentions"))
    return nlp


def fill(ensemble: Any, members: list[Any], input_width: int) -> None:
    if len({member.labels for member in members}) > 1:
        raise SystemExit(f"The two {ensemble.name} components were trained on different labels.")
    ensemble.cfg["labels"] = list(members[0].labels)
    shim = get_shim(ensemble.model)
    shim.build(**{**get_shim(members[0].model).cfg, "input_width": input_width})
    for target, source in zip(shim.module.members, members):
        target.load_state_dict(get_shim(source.model).module.state_dict())


def average(resolver: Any, tuned: Any) -> None:
    """The mean of the weights before and after tuning scores better than either."""
    module, others = get_shim(resolver.model).module, get_shim(tuned.model).module.state_dict()
    module.load_state_dict({k: (v + others[k]) / 2 for k, v in module.state_dict().items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("default", "parser", "ner", "coref", "tuned", "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    default = spacy.load(args.default)
    stages = {name: spacy.load(getattr(args, name)) for name in (*ENSEMBLES, "coref")}
    average(stages["coref"].get_pipe("coref"), spacy.load(args.tuned).get_pipe("coref"))
    nlp = join(default, stages)
    kept = ("version", "description", "license", "requirements")
    nlp.meta.update({name: default.meta[name] for name in kept}, name="koref_large")
    save_large(nlp, args.output, args.default)
    shutil.copy(args.default / "training_ids.json.gz", args.output)


if __name__ == "__main__":
    main()
