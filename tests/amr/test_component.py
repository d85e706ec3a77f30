import pickle
import random
import subprocess
import sys
import unicodedata

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_koref
from spacy_koref.corpora.formats.penman import read_penman
from spacy_koref.glue.model import get_shim
from spacy_koref.glue.shim import NotTrainedError

# A fallback must not hide an error from these tests.
pytestmark = pytest.mark.filterwarnings("error:AMR parsing failed")

TEXTS = [
    "김민준은 부산에서 태어났다. 그는 의사다.",
    "",
    "어부는 3만 원을 잡지 않았다.",
    " \n",
    "서울",
]
PIECES = [
    *"\"\\()/:~#'-+.,\n\t\u200b\x1d\u2028\x85\x01🎉",
    *(
        "김민준",
        "은",
        " ",
        " ",
        "먹었다",
        "않다",
        "2019년",
        "와",
        "imperative",
        ":ARG0",
        "x1",
        "a~e.1",
    ),
]


def graphs(doc):
    return [
        (s._.amr.triples, {v: [t.i for t in ts] for v, ts in s._.amr_alignments.items()})
        for s in doc.sents
    ]


def test_it_overfits_to_gold(trained):
    nlp, examples = trained
    assert nlp.evaluate(examples)["smatch_f"] == 1.0


def test_nodes_are_aligned_to_their_words(trained):
    sentence = trained[0]("그는 의사다. 어부가 잡은 물고기는 매우 컸다.")[-1].sent
    words = {
        concept: [token.text for token in sentence._.amr_alignments[variable]]
        for variable, _, concept in sentence._.amr.instances()
    }
    assert (words["어부"], words["물고기"], words["크-01"]) == (["어부"], ["물고기"], ["컸"])


def test_a_batch_equals_single_calls_and_a_second_run(trained):
    nlp, _ = trained
    single = [graphs(nlp(text)) for text in TEXTS]
    assert [graphs(doc) for doc in nlp.pipe(TEXTS)] == single
    assert [graphs(nlp(nlp(text))) for text in TEXTS] == single
    assert [graphs(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=2)] == single


def test_it_is_saved_loaded_and_pickled(trained, tmp_path):
    nlp, _ = trained
    nlp.to_disk(tmp_path)
    amr = pickle.loads(pickle.dumps(nlp.get_pipe("amr")))
    assert graphs(spacy.load(tmp_path)(TEXTS[0])) == graphs(nlp(TEXTS[0]))
    assert graphs(amr(nlp.make_doc(TEXTS[0]))) == graphs(nlp(TEXTS[0]))


def test_decomposed_text_gives_the_same_graph(trained):
    nlp, _ = trained
    assert graphs(nlp(unicodedata.normalize("NFD", TEXTS[0]))) == graphs(nlp(TEXTS[0]))


@pytest.mark.parametrize("steps", [0, 150])
def test_any_text_gives_valid_graphs(pipeline, architecture, steps, assert_valid):
    nlp, _ = pipeline(architecture, steps)
    generator = random.Random(steps)
    texts = ["".join(generator.choices(PIECES, k=generator.randint(1, 12))) for _ in range(60)]
    for doc in nlp.pipe([*texts, *PIECES, "ㅋ" * 500]):
        for sentence in doc.sents:
            assert_valid(sentence._.amr)
            assert set(sentence._.amr_alignments) <= sentence._.amr.variables()


def test_a_long_sentence_is_parsed_in_windows(nlp, assert_valid):
    (sentence,) = nlp("어부가 물고기를 잡고 " * 100).sents
    assert_valid(sentence._.amr)
    assert sentence._.amr_status == sentence._.amr.metadata["status"] == "windowed"
    aligned = [token.i for tokens in sentence._.amr_alignments.values() for token in tokens]
    assert min(aligned) < 10 and max(aligned) > len(sentence) - 10


@pytest.mark.parametrize("text, concept", [(" ", "amr-empty"), ("(", "string-entity")])
def test_a_fallback_says_so(nlp, text, concept):
    sentence = nlp(text)[:]
    assert sentence._.amr_status == "fallback"
    assert [instance.target for instance in sentence._.amr.instances()] == [concept]


def test_a_sentence_that_fails_does_not_fail_its_batch(nlp, monkeypatch):
    module = get_shim(nlp.get_pipe("amr").model).module
    parse = module.parse

    def failing(vectors, sentences):
        if any(sentence[0].text == "그" for sentence in sentences):
            raise RuntimeError("out of memory")
        return parse(vectors, sentences)

    monkeypatch.setattr(module, "parse", failing)
    with pytest.warns(UserWarning, match="out of memory"):
        doc = nlp(TEXTS[0])
    assert [sentence._.amr_status for sentence in doc.sents] == ["parsed", "fallback"]


def test_graphs_survive_docbin_processes_and_joining(nlp):
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    for copies in (stored.get_docs(nlp.vocab), nlp.pipe(TEXTS, n_process=2, batch_size=2)):
        copies = list(copies)
        assert list(map(graphs, copies)) == list(map(graphs, docs))
        assert list(copies[0]._.amr_graph.edges) == list(docs[0]._.amr_graph.edges) != []
    *_, last = Doc.from_docs([docs[0], docs[2]]).sents
    assert last._.amr == docs[2][:]._.amr


def test_a_span_that_is_no_sentence_has_no_graph(nlp):
    span = nlp(TEXTS[0])[:2]
    assert (span._.amr, span._.amr_graph, span._.amr_alignments, span._.amr_status) == (None,) * 4


def test_unannotated_examples_teach_nothing(trained):
    nlp, _ = trained
    example = Example(nlp.make_doc("그는 의사다."), nlp.make_doc("그는 의사다."))
    assert nlp.get_pipe("amr").update([example]) == {"amr": 0.0}
    assert nlp.evaluate([example])["smatch_f"] is None


def test_it_trains_on_english_with_another_encoder(architecture, tmp_path, assert_valid):
    (tmp_path / "amr.txt").write_text(
        "# ::snt boys want to go\n(w / want-01 :ARG0 (b / boy :ARG0-of (g / go-02 :ARG1-of w)))\n\n"
        "# ::snt yes\n(y / yes)\n\n# ::snt ?\n(u / amr-unknown :mod u)\n"
    )
    nlp = spacy.blank("en")
    encoder = {"@architectures": "spacy.CharacterEmbed.v2", "width": 16, "rows": 50, "nM": 4}
    encoder |= {"nC": 4, "include_static_vectors": False}
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": encoder, "width": 32}
    nlp.add_pipe("koref_amr", config={"model": model})
    golds = read_penman(tmp_path / "amr.txt", nlp.vocab)
    examples = [Example(nlp.make_doc(gold.text), gold) for gold in golds]
    nlp.initialize(lambda: examples)
    for example in examples:
        losses = [nlp.update([example])["koref_amr"] for _ in range(12)]
        assert 0 <= losses[-1] < losses[0]
        assert_valid(nlp(example.text)[:]._.amr)


def test_a_missing_parse_is_reported(nlp, monkeypatch):
    monkeypatch.setitem(nlp.get_pipe("amr").cfg, "reads", ["DEP"])
    with pytest.warns(UserWarning, match="dependency parse"):
        nlp("그는 의사다.")


def test_misuse_is_explained(pipeline, architecture):
    nlp = spacy_koref.blank()
    encoder = {"@architectures": "spacy_koref.MorphemeEncoder.v1"}
    model = {"@architectures": f"spacy_koref.{architecture}.v1", "tok2vec": encoder}
    amr = nlp.add_pipe("koref_amr", config={"model": model})
    with pytest.raises(NotTrainedError):
        nlp("그는 의사다.")
    with pytest.raises(ValueError, match="no AMR graphs"):
        amr.initialize(lambda: [Example(nlp.make_doc("그"), nlp.make_doc("그"))])
    with pytest.raises(ValueError, match="rounds"):
        pipeline("IterativeAMR", rounds=0)


def test_registering_imports_no_graph_library():
    code = "import sys, spacy; spacy.blank('xx'); print({'penman', 'networkx'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
