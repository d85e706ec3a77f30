from spacy.tokens import Doc

from spacy_koref.corpora.synthetic.swapped_names import swap_names


def test_names_are_swapped_within_their_label_and_particles_follow(korean):
    rows = [("김민준", "은", "부산", "으로"), ("박지우", "는", "대구", "로")]
    docs = [
        Doc(
            korean.vocab,
            [*row, "3시"],
            [0, 1, 0, 1, 0],
            ents=["B-PS", "O", "B-LC", "O", "B-TI"],
            user_data={"id": "1"},
        )
        for row in rows
    ]
    swapped = list(swap_names(docs * 20, labels=["PS", "LC"], person="PS"))
    assert {doc.text.partition(" ")[2] for doc in swapped} == {"부산으로 3시", "대구로 3시"}
    assert {tuple(e.label_ for e in doc.ents) for doc in swapped} == {("PS", "LC", "TI")}
    assert len({doc.ents[0].text for doc in swapped}) > 10
