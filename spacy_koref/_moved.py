"""Keeps the paths of earlier releases working, for `import`, `python -m` and pickles."""

import sys
from collections.abc import Sequence
from importlib.abc import InspectLoader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_PREFIX = f"{__package__}."

# Modules that moved whole.
MODULES = {
    "amr.annotation": "annotation.graphs",
    "coref.analysis": "coref.features.korean.analysis",
    "coref.cues": "coref.features.korean.cues",
    "coref.english_analysis": "coref.features.english.analysis",
    "coref.english_cues": "coref.features.english.cues",
    "coref.english_pairs": "coref.features.english.pairs",
    "coref.english_table": "coref.features.english.table",
    "coref.mention_pair": "coref.svm.component",
    "coref.mention_pair_features": "coref.svm.features",
    "coref.mention_pair_svm": "coref.svm.model",
    "coref.network": "coref.networks.shared",
    "coref.pairs": "coref.features.korean.pairs",
    "coref.pointer": "coref.networks.pointer",
    "coref.ranker": "coref.networks.ranker",
    "coref.rules": "coref.features.korean.rules",
    "coref.silver": "corpora.synthetic.silver",
    "coref.table": "coref.features.korean.table",
    "coref.wording": "coref.features.korean.wording",
    "corpora.brackets": "corpora.formats.brackets",
    "corpora.conll2003": "corpora.formats.conll2003",
    "corpora.conll2012": "corpora.formats.conll2012",
    "corpora.conllu": "corpora.formats.conllu",
    "corpora.conllu_writer": "corpora.formats.conllu_writer",
    "corpora.gold_tokens": "corpora.readers.gold_tokens",
    "corpora.jsonlines": "corpora.formats.jsonlines",
    "corpora.klue": "corpora.formats.klue",
    "corpora.klue_dp": "corpora.formats.klue_dp",
    "corpora.klue_ner": "corpora.formats.klue_ner",
    "corpora.koconovel": "corpora.formats.koconovel",
    "corpora.penman": "corpora.formats.penman",
    "corpora.rehearsal": "corpora.readers.rehearsal",
    "corpora.training": "corpora.readers.training",
    "corpora.universal_anaphora": "corpora.formats.universal_anaphora",
    "corpora.wikiextractor": "corpora.formats.wikiextractor",
    "glue.msgpack_hooks": "annotation.msgpack_hooks",
    "korean.descriptions": "korean.reference.descriptions",
    "korean.kiwi": "korean.tokens.kiwi",
    "korean.lexicon": "korean.reference.lexicon",
    "korean.longest_phrases": "korean.reference.longest_phrases",
    "korean.morphemes": "korean.tokens.morphemes",
    "korean.names": "korean.reference.names",
    "korean.normalize": "korean.tokens.normalize",
    "korean.noun_phrases": "korean.reference.noun_phrases",
    "korean.numerals": "korean.concepts.numerals",
    "korean.particles": "korean.tokens.particles",
    "korean.phrases": "korean.tokens.phrases",
    "korean.pronouns": "korean.reference.pronouns",
    "korean.quotations": "korean.reference.quotations",
    "korean.referents": "korean.reference.referents",
    "korean.rewording": "korean.reference.rewording",
    "korean.splits": "korean.tokens.splits",
    "korean.tags": "korean.tokens.tags",
    "korean.tokenizer": "korean.tokens.tokenizer",
    "korean.vectors": "korean.tokens.vectors",
    "ner.augment": "corpora.synthetic.swapped_names",
}

# Names that left a module, under that module's present path.
NAMES = {
    "amr.component": {"make_amr": "factories:make_amr"},
    "coref.candidates": {
        "Candidate": "coref.features.korean.candidates:Candidate",
        "gather": "coref.features.korean.candidates:gather",
        "gather_english": "coref.features.english.candidates:gather_english",
    },
    "coref.clustering": {"choose_links": "coref.features.korean.chains:choose_links"},
    "coref.component": {"make_coref": "factories:make_coref"},
    "coref.features.korean.cues": {
        name: f"coref.features.cues:{name}"
        for name in ("BUCKET_COUNT", "CUE_GROUPS", "MENTION_CUES", "PAIR_CUES")
    },
    "coref.networks.shared": {"AnyAnalysis": "coref.features.protocol:CandidateAnalysis"},
    "coref.rule_component": {"make_rule_coref": "factories:make_rule_coref"},
    "coref.svm.component": {"make_mention_pair": "factories:make_mention_pair"},
    "corpora.convert": {"main": "cli.convert:main"},
    "korean.reference.referents": {
        "PRONOUN_NUMBERS": "korean.reference.pronoun_numbers:PRONOUN_NUMBERS"
    },
    "mentions.component": {"make_mentions": "factories:make_mentions"},
    "mentions.rules": {"make_rule_mentions": "factories:make_rule_mentions"},
    "ner.component": {"make_ner": "factories:make_ner"},
    "parser.component": {"make_parser": "factories:make_parser"},
}

_STAND_IN = """
import importlib, runpy, sys
if __name__ == "__main__":
    runpy.run_module({new!r}, run_name="__main__", alter_sys=True)
else:
    sys.modules[__name__] = importlib.import_module({new!r})
"""


class _WithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        moved = NAMES[self.name.removeprefix(_PREFIX)]

        def find(name: str) -> Any:
            if name not in moved:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            return resolve_name(_PREFIX + moved[name])

        vars(module)["__getattr__"] = find
        super().exec_module(module)


class _Importer(InspectLoader):
    """An old path gives the very module that the new one gives, so nothing is defined twice."""

    def find_spec(self, fullname: str, path: Sequence[str] | None, *_: Any) -> ModuleSpec | None:
        name = fullname.removeprefix(_PREFIX) if fullname.startswith(_PREFIX) else None
        if name in MODULES:
            return ModuleSpec(fullname, self)
        spec = PathFinder.find_spec(fullname, path) if name in NAMES else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _WithMovedNames(fullname, spec.loader.path)
        return spec

    def get_source(self, fullname: str) -> str:
        return _STAND_IN.format(new=_PREFIX + MODULES[fullname.removeprefix(_PREFIX)])


def install() -> None:
    # First in line, since an upgrade in place can leave an old file behind.
    sys.meta_path.insert(0, _Importer())
