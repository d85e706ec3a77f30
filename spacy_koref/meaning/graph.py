"""`doc._.amr_graph`: the sentences' graphs as one, with the subjects that they drop."""

import networkx
from spacy.tokens import Doc

from ..amr import views
from ..annotation.needs import check_ran
from ..annotation.references import DROPPED_KEY, get_references
from ..korean.clauses.predicates import amr_role
from .clauses import read_clauses


def document_graph(doc: Doc) -> networkx.MultiDiGraph:
    check_ran(doc, "amr")
    dropped = []
    for clause in read_clauses(doc) if get_references(doc, DROPPED_KEY) else ():
        if (subject := clause.subject) and subject.is_dropped:
            role = amr_role(clause.predicate, clause.lemma, is_passive=clause.is_passive)
            dropped.append(views.Dropped(clause.predicate, role, subject.span, subject.name))
    return views.document_graph(doc, dropped)
