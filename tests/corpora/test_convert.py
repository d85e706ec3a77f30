import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import spacy_koref
from spacy_koref.annotation import get_clusters, get_scope
from spacy_koref.cli.convert import main
from spacy_koref.corpora import CorpusError
from spacy_koref.corpora.convert import convert


@pytest.fixture(scope="module")
def korean():
    return spacy_koref.blank()


def load(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


@pytest.mark.parametrize(
    ("format", "source", "counts"),
    [
        ("klue-ner", "klue-ner/dev.tsv", (4, 12, 0, 0)),
        ("klue-dp", "klue-dp/dev.tsv", (4, 0, 0, 16)),
        ("conllu", "ecmt/dev.conllu", (2, 0, 11, 0)),
        ("koconovel", "koconovel/dev", (2, 0, 9, 0)),
        ("wikiextractor", "kowiki/articles.txt.gz", (5, 0, 0, 0)),
    ],
)
def test_the_report_counts_what_is_written(korean, sample_folder, tmp_path, format, source, counts):
    output = tmp_path / "new" / "out.spacy"
    report = convert(format, sample_folder / source, output, korean)
    assert (report.documents, report.entities, report.mentions, report.arcs) == counts
    assert len({doc.user_data["id"] for doc in load(output)}) == report.documents


def test_an_edge_inside_a_token_is_reported_and_kept(korean, tmp_path):
    source = tmp_path / "in.tsv"
    source.write_text("학\tB-OG\n교\tO\n에\tO\n", encoding="utf8")
    report = convert("klue-ner", source, tmp_path / "out.spacy", korean)
    assert "entities: 1 (1 with an edge inside a token" in str(report)
    assert load(tmp_path / "out.spacy")[0].ents[0].text == "학"


def test_the_command_trims_particles_and_leaves_out_ids(sample_folder, tmp_path, capsys):
    (tmp_path / "ids.txt").write_text("sample-6\n")
    paths = [str(sample_folder / "ecmt/dev.conllu"), str(tmp_path / "out.spacy")]
    options = ["--scope", "names", "--trim-particles", "--exclude", str(tmp_path / "ids.txt")]
    assert main(["conllu", *paths, *options]) == 0
    (doc,) = load(tmp_path / "out.spacy")
    assert [[m.text for m in chain] for chain in get_clusters(doc)] == [
        ["가람은행", "이 은행"],
        ["울산", "울산"],
        ["정우진", "그"],
    ]
    assert get_scope(doc) == "names"
    assert len(list(doc.sents)) == 3
    assert "documents left out: 1\nmentions trimmed of particles: 6" in capsys.readouterr().out


@pytest.mark.parametrize("drop_syntax", [False, True])
def test_trimming_keeps_the_tree_unless_it_is_dropped(korean, tmp_path, drop_syntax):
    source, output = tmp_path / "in.conllu", tmp_path / "out.spacy"
    source.write_text(
        "1\t그는\t_\t_\t_\t_\t2\tnsubj\t_\tEntity=(e1--1)\n2\t왔다\t_\t_\t_\t_\t0\troot\t_\t_\n",
        encoding="utf8",
    )
    convert("conllu", source, output, korean, trim_particles=True, drop_syntax=drop_syntax)
    (doc,) = load(output)
    assert [token.text for token in doc] == ["그", "는", "왔다"]
    arcs = [(token.head.i, token.dep_) for token in doc if token.has_dep()]
    assert arcs == ([] if drop_syntax else [(2, "nsubj"), (0, "dep"), (2, "ROOT")])


@pytest.mark.parametrize(("content", "cause"), [("가\tO\n\n나\n", ":3: "), ("\n", ": holds no")])
def test_a_bad_file_leaves_the_output_as_it_was(tmp_path, capsys, content, cause):
    source, output = tmp_path / "in.tsv", tmp_path / "out.spacy"
    source.write_text(content, encoding="utf8")
    output.write_text("old")
    with pytest.raises(CorpusError):
        convert("klue-ner", source, output, spacy.blank("xx"))
    assert main(["klue-ner", str(source), str(output), "--pipeline", "blank:xx"]) == 1
    assert f"in.tsv{cause}" in capsys.readouterr().err
    assert output.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_settings_that_cannot_work_are_refused(sample_folder, tmp_path):
    nlp, source, output = spacy.blank("xx"), tmp_path / "in.conllu", tmp_path / "out.spacy"
    source.write_bytes((sample_folder / "ecmt/dev.conllu").read_bytes())
    with pytest.raises(ValueError, match="Unknown format"):
        convert("brat", source, output, nlp)
    with pytest.raises(ValueError, match="no scope setting"):
        convert("klue-ner", source, output, nlp, scope="names")
    with pytest.raises(ValueError, match="Korean tokenizer"):
        convert("conllu", source, output, nlp, trim_particles=True)
    with pytest.raises(ValueError, match="is the input"):
        convert("conllu", source, source, nlp)
