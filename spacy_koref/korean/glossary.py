"""What our tags, arcs and entity labels mean."""

from spacy.glossary import GLOSSARY

_TAGS = {
    "NNG": "common noun",
    "NNP": "proper noun",
    "NNB": "bound noun",
    "NP": "pronoun",
    "NR": "numeral",
    "VV": "verb",
    "VA": "adjective",
    "VX": "auxiliary verb or adjective",
    "VCP": "copula (이다)",
    "VCN": "negative copula (아니다)",
    "MM": "determiner",
    "MAG": "adverb",
    "MAJ": "conjunctive adverb",
    "IC": "interjection",
    "JKS": "subject particle",
    "JKC": "complement particle",
    "JKG": "genitive particle",
    "JKO": "object particle",
    "JKB": "adverbial particle",
    "JKV": "vocative particle",
    "JKQ": "quotative particle",
    "JX": "auxiliary particle",
    "JC": "conjunctive particle",
    "EP": "prefinal ending",
    "EF": "final ending",
    "EC": "connective ending",
    "ETN": "nominalising ending",
    "ETM": "adnominal ending",
    "XPN": "noun prefix",
    "XSN": "noun suffix",
    "XSV": "verb-forming suffix",
    "XSA": "adjective-forming suffix",
    "XSM": "adverb-forming suffix",
    "XR": "root",
    "SF": "sentence-final punctuation",
    "SP": "comma, colon, slash or middle dot",
    "SS": "quotation mark or bracket",
    "SSO": "opening quotation mark or bracket",
    "SSC": "closing quotation mark or bracket",
    "SE": "ellipsis",
    "SO": "hyphen or tilde",
    "SW": "other symbol",
    "SL": "word in Latin letters",
    "SH": "word in Chinese characters",
    "SN": "number in digits",
    "SB": "list marker",
    "UN": "unanalysed word",
    "W_URL": "URL",
    "W_EMAIL": "email address",
    "W_HASHTAG": "hashtag",
    "W_MENTION": "mention of an account",
    "W_SERIAL": "serial number, date or time in digits",
    "W_EMOJI": "emoji",
    "Z_CODA": "added final consonant",
    "Z_SIOT": "linking ㅅ",
    "_SP": "whitespace",
}
_PHRASES = {
    "NP": "noun phrase",
    "VP": "verb phrase",
    "VNP": "copula phrase",
    "AP": "adverb phrase",
    "DP": "determiner phrase",
    "IP": "interjection phrase",
    "X": "pseudo-phrase",
    "L": "opening mark",
    "R": "closing mark",
}
_FUNCTIONS = {
    "SBJ": "subject",
    "OBJ": "object",
    "MOD": "modifier",
    "AJT": "adjunct",
    "CMP": "complement",
    "CNJ": "conjunct",
}
_ENTITIES = {
    "PS": "person",
    "LC": "place",
    "OG": "organisation",
    "DT": "date",
    "TI": "time",
    "QT": "quantity",
}
_TERMS = {
    **_TAGS,
    **_PHRASES,
    **{
        f"{phrase}_{function}": f"{kind}, as {role}"
        for phrase, kind in _PHRASES.items()
        for function, role in _FUNCTIONS.items()
    },
    **_ENTITIES,
    "NP": "pronoun (tag); noun phrase (arc)",
    "affix": "prefix or suffix",
}


def explain(term: str) -> str | None:
    """Our meaning of a term, or else spaCy's. A fused tag is explained part by part."""
    parts = [_TERMS.get(part) or GLOSSARY.get(part) or "" for part in term.split("+")]
    return " + ".join(parts) if all(parts) else None


def extend_glossary() -> None:
    """Teach `spacy.explain` our terms. Those that it knows keep their meaning."""
    for term, meaning in _TERMS.items():
        GLOSSARY.setdefault(term, meaning)
    for first in ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA", "EP", "NP", "NNB"):
        for last in ("EP", "EF", "EC", "ETM", "ETN", "JX", "JKS", "JKO", "JKG"):
            GLOSSARY.setdefault(f"{first}+{last}", f"{_TAGS[first]} + {_TAGS[last]}")
