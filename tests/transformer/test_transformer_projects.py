"""The transformer configs and the projects that use them, on the samples and a random model."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.train import train
from spacy.tokens import DocBin
from weasel.util import load_project_config

from spacy_koref.corpora.convert import convert

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "assets/samples"
CONFIGS = sorted(path.stem for path in (ROOT / "configs/transformer").glob("*.cfg"))
TRAINED_BY_PROJECTS = {"parser_ud", "coref", "amr_stog", "amr_iterative"}
ENGLISH = {
    "parser": "1\tAnn\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\tsings\t_\t_\t_\t_\t0\troot\t_\t_\n",
    "ner": "## s1\t<Al:PS> ran\nA\tB-PS\nl\tI-PS\n \tO\nr\tO\na\tO\nn\tO\n",
    "amr": "# ::snt boys sing\n(s / sing-01 :ARG0 (b / boy))\n",
}
DATA = {  # format, and the Korean sample
    "parser": ("klue-dp", "klue-dp/dev.tsv"),
    "ner": ("klue-ner", "klue-ner/dev.tsv"),
    "mentions": ("koconovel", "koconovel/dev"),
    "amr": ("penman", "korean-amr/dev.txt"),
}


@pytest.fixture
def run_project(deep, run_line, tmp_path, monkeypatch):
    """Run a copy of a project, whose scores file starts as `scores`, and return the new scores."""
    made = shutil.ignore_patterns("corpus", "training", "packages", "scores.json", "project.lock")
    for name in ("projects", "configs", "assets/samples"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=made)
    treebank = tmp_path / "assets/samples/ud-korean-gsd"
    shutil.copy(treebank / "dev.conllu", treebank / "test.conllu")
    for path in (tmp_path / "configs").rglob("*.cfg"):
        small = 'MorphemeEncoder.v1"\nvector_rows = 0\nhash_rows = 97\n'
        path.write_text(path.read_text().replace('MorphemeEncoder.v1"\n', small))
    monkeypatch.setenv("KOREF_CORPORA", str(tmp_path / "assets/samples"))
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", "--training.max_steps 1")

    def run_project(name, scores, commands=None, **variables):
        monkeypatch.chdir(tmp_path / "projects" / name)
        Path("scores.json").write_text(json.dumps(scores))
        overrides = {f"vars.{k}": v for k, v in {"transformer": deep, **variables}.items()}
        config = load_project_config(Path(), overrides=overrides)
        scripts = {command["name"]: command["script"] for command in config["commands"]}
        for command in commands or config["workflows"]["all"]:
            for line in scripts[command]:
                run_line(line)
        return json.loads(Path("scores.json").read_text())

    return run_project


def test_the_parsing_project(run_project, deep, capsys):
    scores = run_project("parsing", {"kept": {}}, klue_steps=1)
    assert len(scores["klue-dp"]) == 7 and "kept" in scores
    assert scores["ud-korean-gsd"]["transformer"]["transformer"] == deep
    printed = capsys.readouterr().out
    assert "| ours, small encoder | 1 |" in printed and "encoder, distilled | 1 |" in printed
    assert printed.count("sentences have a model-labelled tree") == 1
    model = spacy.util.load_config("training/klue-dp/Dp0-concat3/model-last/config.cfg")
    assert {"Dp0", "concat3"} < set(map(str, model["components"]["parser"]["model"].values()))
    ud = spacy.load("training/ud-korean-gsd/distilled/model-best")
    assert "nsubj" in ud.get_pipe("parser").labels
    silver = list(DocBin().from_disk("training/silver/silver.spacy").get_docs(ud.vocab))
    assert silver and all(doc.has_annotation("DEP", require_complete=True) for doc in silver)
    assert all(len(doc) < len(ud.make_doc(doc.text)) for doc in silver)

    # As docs/parsing.md adds it to the bundle.
    text = "김민준은 부산에서 태어났다. 그는 의사다."
    alone = [(token.dep_, token.head.i) for token in ud(text)]
    nlp = spacy.load("spacy_koref", exclude=["amr"])
    ud.replace_listeners("tok2vec", "parser", ["model.tok2vec"])
    nlp.add_pipe("parser", name="ud_parser", source=ud)
    doc = nlp(text)
    assert [(token.dep_, token.head.i) for token in doc] == alone
    assert doc._.resolved_text.count("김민준") == 2


def test_the_coreference_project(run_project, deep, capsys):
    scores = run_project("transformer_coref", {})
    assert [set(run["dev"]) for run in scores.values()] == [{"ecmt", "koconovel"}] * 2
    assert f"| ECMT | 2 | small and {deep} | 1 |" in capsys.readouterr().out


def test_the_amr_project_adds_its_transformer_rows(run_project, deep, capsys):
    commands = ["fetch", "convert", "train-transformer", "evaluate", "table"]
    scores = run_project("amr", {"stog": {"test": 12.3}}, commands)
    assert set(scores) == {"stog", "stog-transformer", "iterative-4-transformer"}
    printed = capsys.readouterr().out
    assert "| STOG | 44.1 | 12.3 |" in printed and f"| STOG, with {deep} | 44.1 |" in printed


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_is_valid_and_trains(name, deep, korean, tmp_path):
    path, corpus = ROOT / f"configs/transformer/{name}.cfg", tmp_path / "corpus.spacy"
    task, _, variant = name.partition("_")
    config = spacy.util.load_config(path)
    default = "google/electra-base-discriminator" if variant == "en" else "klue/roberta-base"
    assert config["vars"]["transformer"] == default
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    debug_config(path, overrides=overrides)
    if name in TRAINED_BY_PROJECTS:
        return
    if variant != "en":
        convert(DATA[task][0], SAMPLES / DATA[task][1], corpus, korean)
    elif task in ENGLISH:
        (tmp_path / "gold").write_text(ENGLISH[task])
        format = "conllu" if task == "parser" else DATA[task][0]
        convert(format, tmp_path / "gold", corpus, spacy.blank("en"))
    else:
        convert("conllu", SAMPLES / "gum-spoken/sample.conllu", corpus, spacy.blank("en"))
    train(path, tmp_path, overrides=overrides | {"vars.transformer": deep, "training.max_steps": 1})
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.pipe_names == config["nlp"]["pipeline"]
    assert [doc.text for doc in nlp.pipe(["She left. 그는 갔다.", ""])] == [
        "She left. 그는 갔다.",
        "",
    ]
