"""Closed classes of English words, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Chat and transcripts often leave the apostrophe out, and with it the token boundary.
FIRST_PERSON = _words("i me my mine myself im ive")
FIRST_PERSON_PLURAL = _words("we us our ours ourselves 's weve")
SECOND_PERSON = _words("you your yours yourself yourselves youre u ur ya ye thou thee thy thine")
HE = _words("he him his himself hes")
SHE = _words("she her hers herself shes")
IT = _words("it its itself")
THEY = _words("they them their theirs themselves theyre em")
PLACE_ADVERBS = _words("here there")
DEMONSTRATIVES = _words("this that these those")
POSSESSIVES = _words("my our your his her its their thy")
INDEFINITES = _words(
    "a an some any no every each all many much more most few several another other such one two "
    "three four five something anything nothing everything someone anyone everyone somebody "
    "anybody everybody nobody what which"
)
ARTICLES = _words("the a an")
FILLERS = _words("uh um uhm er erm mm hmm")
# What follows one of these modifies the noun before it.
AFTER_HEAD = _words(
    "of in on at for to from with without about by like as than into over under around between "
    "through near that which who whom whose where when why you i we they he she here there "
    "called named , ( : ; ? ! ."
)
COORDINATORS = _words("and or &")
COPULAS = _words("is are was were am be s m re 's 'm 're")
IRREGULAR_PLURALS = _words("people children men women folk feet teeth mice these those both")
MALE_NOUNS = _words(
    "man boy guy father dad son brother husband uncle grandfather king prince duke lord sir "
    "gentleman mr lad"
)
FEMALE_NOUNS = _words(
    "woman girl mother mom mum daughter sister wife aunt grandmother queen princess duchess "
    "lady madam miss mrs ms maiden maid goddess priestess"
)
