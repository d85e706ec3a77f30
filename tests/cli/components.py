"""Given to `koref --code`: components that need no training."""

import os
import re
import signal
from itertools import groupby
from pathlib import Path

from spacy.language import Language

from spacy_koref.annotation.references import DROPPED_KEY, QUOTES_KEY, Reference, set_references


@Language.component("koref_test_parser")
def attach_to_the_sentences_end(doc):
    sentences = [
        list(run) for _, run in groupby(doc._.eojeols, lambda eojeol: eojeol[0].sent.start)
    ]
    for eojeols in sentences:
        for eojeol in eojeols:
            for token in eojeol:
                token.head, token.dep_ = eojeol[0], "case"
            label = "NP_AJT" if eojeol[-1].tag_ == "JKB" else "NP_SBJ"
            eojeol[0].head, eojeol[0].dep_ = eojeols[-1][0], label
        eojeols[-1][0].dep_ = "ROOT"
    return doc


@Language.factory("koref_test_trap", default_config={"folder": ""})
def make_trap(nlp, name, folder):
    """Goes wrong on certain words, and logs what it sees."""
    folder = Path(folder)

    def log(name, line):
        with open(folder / name, "a", encoding="utf8") as file:
            file.write(f"{line}\n")

    def is_armed(name):
        try:
            (folder / name).unlink()
        except FileNotFoundError:
            return False
        return True

    def trap(doc):
        if "고장" in doc.text:
            raise RuntimeError("the component broke")
        if "중단" in doc.text and is_armed("interrupt"):
            raise KeyboardInterrupt
        if "중단" in doc.text and is_armed("kill"):
            os.kill(os.getpid(), signal.SIGKILL)
        if "id" in doc.user_data:
            log("seen", doc.user_data["id"])
        return doc

    log("loads", os.getpid())
    return trap


@Language.component("koref_test_references")
def give_all_to_the_first_name(doc):
    """Each quotation, and the subject of each 떠났다."""
    name = doc[doc.ents[0].start : doc.ents[0].end] if doc.ents else None
    for key, pattern in [(QUOTES_KEY, "“.*?”"), (DROPPED_KEY, "떠났다")]:
        spans = [doc.char_span(*found.span()) for found in re.finditer(pattern, doc.text)]
        set_references(doc, key, [Reference(span, name, None, 0.8) for span in spans])
    return doc
