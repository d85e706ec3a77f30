import runpy


def test_a_subject_is_right_by_its_word_or_its_entity(repository, bundle):
    script = runpy.run_path(repository / "assets/modern/score_subjects.py")
    labels = script["read"](script["LABELS"]).values()
    assert sum(len(record["clauses"]) for record in labels) == 400

    doc = bundle("민준이 왔다. 그는 웃었다. 문을 닫았다.", disable=["mentions", "coref", "amr"])
    came, laughed, shut, name = [4, 7], [11, 15], [19, 23], [0, 3]
    cases = [(came, name), (laughed, name), (came, [8, 10]), (shut, name), (shut, None)]
    labels = [{"predicate": predicate, "subjects": [subject]} for predicate, subject in cases]
    alone = script["outcomes"](doc, labels, {"entities": []})
    assert list(alone) == ["right", "wrong", "wrong", "missing", "right"]
    chained = script["outcomes"](doc, labels[:3], {"entities": [{"mentions": [[0, 2], [8, 9]]}]})
    assert list(chained) == ["right"] * 3
