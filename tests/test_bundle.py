"""The bundled pipeline, as a user meets it."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly
from spacy.matcher import DependencyMatcher
from spacy.tokens import DocBin

from spacy_koref.coref.features.korean import node_pairs
from spacy_koref.nn import compiled, mention_finder, sequences
from spacy_koref.parser import network

TEXT = "김민준은 부산에서 태어났다. 그는 의사다."
AWKWARD = {
    "empty": "",
    "blank": "\n \n",
    "invisible": "\u200b",
    "symbol": "?",
    "brackets": "(씨) (42)씨 「」 '\"",
    "gaps": "\ufeff 이서진은\t\t왔다.\r\n\r\n그는  웃었다. ",
    "latin": "It's me, not you. 你好。",
    "no spaces": "서울에사는사람들은바쁘다" * 40,
    "endless sentence": "영희가 노래를 부르고 " * 200,
    "pronouns only": "그 그녀 나 너 자기 이것 그곳",
}


def annotation(doc):
    groups = {key: [(s.start, s.end, s.label_) for s in group] for key, group in doc.spans.items()}
    return [(t.tag_, t.head.i, t.dep_, t.ent_iob_, t.ent_type_) for t in doc], groups


def test_the_first_example(bundle):
    doc = bundle(TEXT)
    assert [(e.text, e.label_) for e in doc.ents] == [("김민준", "PS"), ("부산", "LC")]
    assert [[m.text for m in chain] for chain in doc._.coref_clusters] == [["김민준", "그"]]
    assert doc._.resolved_text == "김민준은 부산에서 태어났다. 김민준은 의사다."
    assert {"김민준", "그"} <= {mention.text for mention in doc.spans["mentions"]}


def test_the_parse_serves_the_dependency_matcher(bundle):
    matcher = DependencyMatcher(bundle.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"POS": "VERB"}}
    object_ = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "it", "RIGHT_ATTRS": {"DEP": "NP_OBJ"}}
    matcher.add("object", [[verb, object_]])
    doc = bundle("아이가 빨간 사과를 먹는다.")
    assert [[doc[i].text for i in match] for _, match in matcher(doc)] == [["먹", "사과"]]


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_text(bundle, text):
    doc = bundle(text)
    assert doc.text == text
    assert [sum(t.head == t for t in sentence) for sentence in doc.sents] == [1] * len(
        list(doc.sents)
    )
    assert [s.start for s in doc.sents] == [s.start for s in bundle.make_doc(text).sents]
    assert annotation(list(bundle.pipe([TEXT, text, "가"]))[1]) == annotation(doc)
    stored = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert annotation(next(stored.get_docs(bundle.vocab))) == annotation(doc)


def test_decomposed_text(bundle):
    assert annotation(bundle(unicodedata.normalize("NFD", TEXT))) == annotation(bundle(TEXT))


def test_processes_and_threads(bundle):
    texts = [TEXT, "박서연은 화가다. 사람들은 그녀의 그림을 산다.", "", "서울"] * 2
    expected = [annotation(bundle(text)) for text in texts]
    assert [annotation(doc) for doc in bundle.pipe(texts, n_process=2, batch_size=2)] == expected
    with ThreadPoolExecutor(4) as threads:
        assert [annotation(doc) for doc in threads.map(bundle, texts)] == expected


def test_the_answers_are_the_same_without_the_compiled_kernels(bundle, monkeypatch):
    text = TEXT + " 박서연 교수는 “저는 바쁩니다”라고 말했다. 곧 서울로 돌아갔다."
    expected = bundle(text)
    monkeypatch.setattr(compiled, "_kernels", None)
    doc = bundle(text)
    assert annotation(doc) == annotation(expected)
    assert [each._.amr for each in doc.sents] == [each._.amr for each in expected.sents]


@pytest.mark.parametrize("precision", ["auto", "float32"])
def test_a_long_doc_is_read_in_blocks_that_change_nothing(precision, monkeypatch):
    names = ("tok2vec", "parser", "ner", "mentions", "coref")
    settings = {f"components.{name}.model.precision": precision for name in names}
    nlp = spacy.load("spacy_koref", exclude=["amr"], config=settings)
    text = "\n".join([TEXT, "박서연 교수는 “저는 바쁩니다”라고 말했다. 곧 서울로 돌아갔다."] * 60)
    whole = nlp(text)
    monkeypatch.setattr(sequences.blocks_of, "__defaults__", (200,))
    monkeypatch.setattr(sequences.by_block, "__kwdefaults__", {"rows": 50})
    for module, name in [
        (network, "_BLOCK_WORDS"),
        (mention_finder, "_BLOCK_WORDS"),
        (node_pairs, "_BLOCK_PAIRS"),
    ]:
        monkeypatch.setattr(module, name, 150)
    assert annotation(nlp(text)) == annotation(whole) and whole._.dropped_subjects


def test_load_options():
    config = {"components": {"coref": {"singletons": True}}}
    nlp = spacy.load("spacy_koref", exclude=["amr"], config=config)
    assert nlp.pipe_names == ["tok2vec", "parser", "ner", "mentions", "coref"]
    assert ["부산"] in [[m.text for m in chain] for chain in nlp(TEXT)._.coref_clusters]


def test_entities_set_before_the_tagger_are_kept():
    nlp = spacy.load("spacy_koref", enable=["tok2vec", "ner"])
    nlp.add_pipe("entity_ruler", before="ner").add_patterns([{"label": "CITY", "pattern": "부산"}])
    assert [(e.text, e.label_) for e in nlp(TEXT).ents] == [("김민준", "PS"), ("부산", "CITY")]


def test_it_is_small_and_records_what_it_trained_on(bundle, repository):
    assert sum(path.stat().st_size for path in bundle.path.rglob("*")) < 40e6
    trained_on = srsly.read_gzip_json(bundle.path / "training_ids.json.gz")
    corpora = ("klue-ner", "klue-dp", "ecmt", "koconovel", "modern", "korean-amr")
    assert all(trained_on[name] for name in corpora)
    held_out = (repository / "assets/modern").glob("[dt]e*/*.jsonl")
    ids = {record["id"] for path in held_out for record in srsly.read_jsonl(path)}
    assert len(ids) == 230 and ids.isdisjoint(trained_on["modern"])
