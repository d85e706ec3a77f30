import torch
from spacy.util import fix_random_seed

from spacy_koref.amr.anchored.imitation import advise, imitation_loss
from spacy_koref.amr.sentence import read_sentence
from spacy_koref.glue.model import get_shim


def test_a_student_learns_its_teachers_graphs_from_the_probabilities_alone(pipeline):
    nlp, examples = pipeline("AnchoredAMR", 150)
    model, docs = nlp.get_pipe("amr").model, [example.predicted for example in examples]
    teacher, sentences = get_shim(model).module.eval(), [read_sentence(doc[:]) for doc in docs]
    vectors = torch.cat([*map(torch.from_numpy, model.get_ref("tok2vec").predict(docs))])
    with torch.no_grad():
        advice, wanted = advise(teacher, vectors, sentences), teacher.parse(vectors, sentences)
    fix_random_seed(1)
    shim = get_shim(pipeline("AnchoredAMR", members=1, scout=True)[0].get_pipe("amr").model)
    student = shim.factory(**shim.cfg)

    def agreeing():
        with torch.no_grad():
            found = student.eval().parse(vectors, sentences)
        return sum(ours == theirs for ours, theirs in zip(found, wanted))

    assert agreeing() == 0
    optimizer = torch.optim.Adam(student.train().parameters(), 0.01)
    for _ in range(120):
        optimizer.zero_grad()
        imitation_loss(student, vectors, advice).backward()
        optimizer.step()
    assert agreeing() >= len(sentences) - 1
