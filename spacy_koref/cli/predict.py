"""`koref predict`: chains on a gold file's own tokens and ids, for the official scorers."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation import has_coreference
from ..batch.loading import load_pipeline, performs
from ..corpora.errors import CorpusError
from ..corpora.files import write_text
from ..corpora.formats import FORMATTERS
from ..corpora.pairing import pair_up
from ..corpora.projection import project_chains
from .analyze import pipeline_of
from .annotated import analyse, check_prediction_options, read_gold, read_predictions
from .arguments import CHAIN_FORMATS, say


def run(args: Namespace) -> int:
    check_prediction_options(args)
    output, losses = Path(args.output), Counter[str]()
    if output.is_dir():
        raise ValueError(f"{output} is a folder; name the file to write")
    for source in filter(None, (args.gold, args.predictions)):
        if output.exists() and output.resolve().is_relative_to(Path(source).resolve()):
            raise ValueError(f"{output} is the input, and is not overwritten")
    if not (golds := read_gold(args, Vocab(), losses)):
        raise CorpusError(args.gold, None, "holds no documents")
    pairs = _pairs(args, golds, losses)
    format = args.output_format or (args.format if args.format in CHAIN_FORMATS else "conllu")
    docs = (project_chains(found, gold, losses=losses) for found, gold in pairs)
    write_text((FORMATTERS[format](d, n, losses=losses) for n, d in enumerate(docs, 1)), output)
    for what, count in sorted(losses.items()):
        say(f"{what}: {count:,}")
    print(f"Wrote {output}\ndocuments: {len(pairs)}")
    return 0


def _pairs(args: Namespace, golds: list[Doc], losses: Counter[str]) -> list[tuple[Doc, Doc]]:
    if args.predictions:
        found = read_predictions(args, Vocab(), losses)
        if not any(map(has_coreference, found)):
            raise CorpusError(args.predictions, None, "holds no coreference")
        return pair_up(found, golds, losses)
    nlp = load_pipeline(pipeline_of(args), ["coref"])
    if not performs(nlp, "coref"):
        raise ValueError(f"{args.pipeline} has no component for coreference.")
    return list(zip(analyse(nlp, golds), golds, strict=True))
