"""Saves tiny pipelines and a DocBin, with what they give, for later releases to be held to.

Run it once with the code of a release: `python tests/release/snapshot.py tests/release/0.1.0`.
A snapshot is never made again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

import spacy_koref
from spacy_koref.annotation import get_mentions
from spacy_koref.coref import cues, rule_component
from spacy_koref.corpora import FORMATS
from spacy_koref.glue.shim import TorchShim

SAMPLES = Path(__file__).parents[2] / "assets/samples"
INPUTS = {
    "ko": [
        "홍길동은 부산에서 태어났다. 그는 의사다. 홍길동은 자기 집으로 갔다.",
        "박서연은 서울에 산다. 그녀는 학교에 갔다. 그녀는 책을 읽었다.",
        [["지훈", "나는 부산에 간다."], ["서연", "너는 부산에 간다. 나는 서울에 간다."]],
    ],
    "en": [[["Ann", "I saw the king . He saw me ."], ["Bo", "You saw him , Ann . I saw you ."]]],
}
QUOTED = '박서연은 홍길동에게 "나는 부산에 간다."라고 말했다. 그는 "나는 서울에 간다."라고 말했다.'
# The pipes to run. The last of each but the first is another method for a task.
BASE = ["tok2vec", "parser", "ner", "mentions"]
ROUTES = {
    "ko": [
        [*BASE, "coref", "amr"],
        ["pointer_parser"],
        ["stack_ner"],
        [*BASE, "pointer_coref"],
        [*BASE, "svm"],
        [*BASE, "stog"],
        [*BASE, "iterative_amr"],
    ],
    "en": [["mentions", "coref"]],
}
ENCODER = {
    "@architectures": "spacy_koref.MorphemeEncoder.v1",
    **{"width": 16, "depth": 1, "embed_width": 16, "hash_rows": 101, "vector_rows": 0},
    **{"dropout": 0.0, "word_dropout": 0.0, "precision": "float32"},
}
CHARACTERS = {
    "@architectures": "spacy_koref.CharacterEncoder.v1",
    **{"pretrained": False, "character_width": 8, "word_width": 8},
}
LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16}
# As in the configs that people trained from.
SCHEDULE = {
    "@schedules": "warmup_linear.v1",
    **{"initial_rate": 0.004, "warmup_steps": 100, "total_steps": "${training.max_steps}"},
}


def run(nlp, route, source):
    is_text = isinstance(source, str)
    doc = nlp.make_doc(source) if is_text else spacy_koref.make_dialogue(nlp, source)
    for name in route:
        doc = nlp.get_pipe(name)(doc)
    return doc


def describe(doc):
    """A Doc's annotation as plain data, read through its public attributes."""
    sentences = list(doc.sents) if doc.has_annotation("SENT_START") else []
    graphs = [(s._.amr, s._.amr_alignments, s._.amr_status) for s in sentences if s._.amr]
    described = {
        "tokens": " ".join(f"{t.text}/{t.tag_}/{t.lemma_}" for t in doc),
        "arcs": " ".join(f"{t.head.i}/{t.dep_}" for t in doc),
        "eojeols": "|".join(word.text for word in doc._.eojeols),
        "entities": " ".join(f"{e.start}:{e.end}/{e.label_}" for e in doc.ents),
        "spans": {
            key: " ".join(f"{span.start}:{span.end}/{span.label_}" for span in group)
            for key, group in doc.spans.items()
            if key != "chain_starts"  # bookkeeping, which no release lists
        },
        "scores": [score for chain in doc._.coref_clusters for score in chain.scores],
        "graphs": [
            f"{status} {graph.triples} { {v: [t.i for t in ts] for v, ts in tokens.items()} }"
            for graph, tokens, status in graphs
        ],
    }
    return json.loads(json.dumps(described))


def describe_cues(doc):
    """The embedding rows of each of the ranker's Korean cues, for all candidates or pairs."""
    analysis = rule_component.analyse(doc)
    inputs = analysis.table, analysis.pairs, analysis.rules, cues.CUE_GROUPS
    of_mentions = cues.mention_cues(*inputs).T[: cues.MENTION_CUES]
    of_pairs = cues.pair_cues(*inputs).T[: cues.PAIR_CUES]
    return [" ".join(map(str, rows)) for rows in (*of_mentions, *of_pairs)]


def describe_routes(nlp):
    return {
        route[-1]: [describe(run(nlp, route, source)) for source in INPUTS[nlp.lang]]
        for route in ROUTES[nlp.lang]
    }


def _model(architecture, tok2vec=ENCODER, **sizes):
    name = f"spacy_koref.{architecture}.v1"
    common = {"tok2vec": tok2vec, "width": 16, "dropout": 0.0, "precision": "float32"}
    return {"model": {"@architectures": name, **common, **sizes}}


def _examples(nlp, format, path, *, annotate=()):
    examples = []
    for gold in list(FORMATS[format](SAMPLES / path, nlp.vocab))[:8]:
        doc = run(nlp, annotate, gold.text)
        doc.spans["mentions"] = [
            doc.char_span(mention.start_char, mention.end_char, alignment_mode="expand")
            for mention in get_mentions(gold)
        ]
        examples.append(Example(doc, gold))
    return examples


def _shims(pipes):
    models = [pipe.model for pipe in pipes if hasattr(pipe, "model")]
    shims = [shim for model in models for node in model.walk() for shim in node.shims]
    return [shim for shim in shims if isinstance(shim, TorchShim)]


def _blank_large_tables(pipes):
    """The rows that training never meets then take no room in the archive."""
    for layer in (layer for shim in _shims(pipes) for layer in shim.module.modules()):
        if getattr(layer, "num_embeddings", 0) > 1000:
            layer.weight.data.zero_()


def _train(nlp, name, factory, config, examples, steps=80):
    pipe, optimizer = nlp.add_pipe(factory, name, config=config), Adam(0.01)
    pipe.initialize(lambda: examples, nlp=nlp)
    _blank_large_tables([pipe])
    for _ in range(steps):
        pipe.update(examples, sgd=optimizer)


def _korean():
    nlp = spacy_koref.blank()
    nlp.add_pipe("tok2vec", config={"model": ENCODER})
    parser = _model("BiaffineParser", LISTENER, depth=1, arc_width=8, label_width=8)
    tagger = _model("LSTMCRF", LISTENER, hidden_width=8, pattern_rows=211)
    nlp.add_pipe("koref_parser", "parser", config=parser)
    nlp.add_pipe("koref_ner", "ner", config=tagger)
    nlp.add_pipe("koref_mentions", "mentions", config=_model("BracketTagger", LISTENER))
    trees = _examples(nlp, "klue-dp", "klue-dp/train.tsv")
    names = _examples(nlp, "klue-ner", "klue-ner/train.tsv")
    examples = trees + names + _examples(nlp, "koconovel", "koconovel/train")
    nlp.initialize(lambda: examples)
    _blank_large_tables(pipe for _, pipe in nlp.pipeline)
    optimizer = Adam(0.02)
    for _ in range(100):
        nlp.update(examples, sgd=optimizer)
    chains = _examples(nlp, "koconovel", "koconovel/train", annotate=BASE)
    graphs = _examples(nlp, "penman", "korean-amr/train.txt", annotate=BASE)
    # Low thresholds and few steps leave links whose scores show any change in their cues.
    loose = {"threshold": 0.05, "filter_mentions": False}
    ranker = _model("AntecedentRanker", width=8, pair_width=16)
    _train(nlp, "coref", "koref_coref", ranker | loose, chains, steps=10)
    _train(nlp, "amr", "koref_amr", _model("AnchoredAMR", hidden_width=8, held_out=0.0), graphs)
    _train(nlp, "pointer_parser", "koref_parser", _model("PointerParser", attention_width=8), trees)
    _train(nlp, "stack_ner", "koref_ner", _model("StackLSTM", CHARACTERS, depth=1), names)
    _train(nlp, "pointer_coref", "koref_coref", _model("MentionPointer") | loose, chains, steps=20)
    _train(nlp, "svm", "koref_mention_pair", {"threshold": 0.2}, chains, steps=0)
    _train(nlp, "stog", "koref_amr", _model("STOG"), graphs)
    iterative = _model("IterativeAMR", rounds=1, hidden_width=16, heads=2)
    _train(nlp, "iterative_amr", "koref_amr", iterative, graphs)
    nlp.config["training"]["optimizer"]["learn_rate"] = SCHEDULE
    return nlp


def _english():
    nlp = spacy.blank("en")
    chains = _examples(nlp, "universal-anaphora", "codi-crac/train/light_train.CONLLUA")
    _train(nlp, "mentions", "koref_mentions", _model("BracketTagger"), chains)
    settings = {"candidates": ["mentions"], "threshold": 0.05, "filter_mentions": False}
    ranker = _model("AntecedentRanker", width=4, pair_width=4)
    _train(nlp, "coref", "koref_coref", ranker | settings, chains, steps=10)
    nlp.config["training"]["optimizer"]["learn_rate"] = SCHEDULE
    return nlp


def main(output):

    fix_random_seed(0)
    output.mkdir()
    expected = {}
    with tempfile.TemporaryDirectory() as folder:
        for nlp in (_korean(), _english()):
            for shim in _shims(pipe for _, pipe in nlp.pipeline):
                for weights in shim.module.parameters():  # coarse weights compress well
                    weights.data = (weights.data * 32).round() / 32
            nlp.to_disk(Path(folder, nlp.lang))
            expected[nlp.lang] = describe_routes(spacy.load(Path(folder, nlp.lang)))
        shutil.make_archive(output / "pipelines", "zip", folder)
    bundle = spacy.load("spacy_koref")
    docs = [run(bundle, bundle.pipe_names, source) for source in [*INPUTS["ko"], QUOTED]]
    DocBin(docs=docs, store_user_data=True).to_disk(output / "docs.spacy")
    expected["docs"] = [describe(doc) for doc in docs]
    expected["cues"] = [describe_cues(doc) for doc in docs]
    expected["resolved"] = [doc._.resolved_text for doc in docs]
    text = json.dumps(expected, ensure_ascii=False, indent=1)
    (output / "expected.json").write_text(text + "\n", encoding="utf8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
