from spacy_koref.annotation import get_clusters, get_scope
from spacy_koref.corpora.formats.wikiextractor import Article
from spacy_koref.corpora.synthetic.silver import make_silver

TEXT = "박서연은 화가이다. 박서연은 그림을 배웠다. 평론가들은 박서연을 높이 평가했다."


def test_reworded_names_stay_one_chain_with_fitting_particles(bundle):
    with bundle.select_pipes(enable=["tok2vec", "parser", "ner"]):
        docs = list(make_silver(bundle, [Article(str(n), "박서연", TEXT) for n in range(20)]))
    assert {get_scope(doc) for doc in docs} == {"links"}
    chains = [get_clusters(doc)[0] for doc in docs]
    assert all(len(chain) == 3 for chain in chains)
    assert {"그", "그녀"} <= {mention.text for chain in chains for mention in chain}
    for doc, (*_, last) in zip(docs, chains):
        ends_in_vowel = (ord(last.text[-1]) - ord("가")) % 28 == 0
        assert doc.text[last.end_char] == ("를" if ends_in_vowel else "을")
