"""Copy a pipeline, and give its trained entity tagger the rules and an empty table of patterns."""

import argparse
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_koref.glue.model import get_shim


def with_patterns(source: Path, rows: int) -> Language:
    trained = spacy.load(source)
    config = trained.config.copy()
    config["components"]["ner"]["model"]["pattern_rows"] = rows
    config["components"]["ner"]["rules"] = {"@misc": "spacy_koref.KoreanEntityRules.v1"}
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.tokenizer.from_bytes(trained.tokenizer.to_bytes())
    for name, component in trained.pipeline:
        if name != "ner":
            nlp.get_pipe(name).from_bytes(component.to_bytes())
    old, new = trained.get_pipe("ner"), nlp.get_pipe("ner")
    new.cfg.update(old.cfg)
    get_shim(new.model).build(**get_shim(old.model).cfg)
    get_shim(new.model).module.load_state_dict(
        get_shim(old.model).module.state_dict(), strict=False
    )
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--rows", type=int, required=True)
    args = parser.parse_args()
    spacy.util.fix_random_seed(0)
    with_patterns(args.source, args.rows).to_disk(args.output)
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    main()
