"""Kiwi's sentences, mended where people's typing misleads it."""

import re
from bisect import bisect_left

from .forms import LIST_MARKER
from .tags import NOMINAL_TAGS, Piece

_DECORATION_TAGS = ("W_EMOJI", "SF", "SE")
_DECORATION = re.compile("[♡♥☆★♪♬~^;ㅋㅎㅠㅜ\ufe0f\u200d]+")
_DEPENDENT_TAGS = ("J", "E", "VCP", "XS", "SP")
_NOUN_ENDS = NOMINAL_TAGS | {"SSC"}
_QUOTATION_MARKS = frozenset("\"“”'’」』")
_QUOTATIVE = re.compile(r"\s?(?:이?라[고며는면]|하[고며면는시더]|했|한다|고\s|며\s)")
# A quotation that is a part of a longer sentence. People mix up the three double marks.
_EMBEDDED_QUOTATION = re.compile(
    rf"""(?<![^\s(\[,])["“”][^\s"“”][^"“”]{{0,600}}["“”](?=[고며는은을를이가와과에]|{_QUOTATIVE.pattern})"""
)
_GLOSS = re.compile(r"(?<=[\w’”」』》〉])\([^()]{1,200}\)")
_TITLE = re.compile(r"""(?<!\w)[《〈「『‘'"“](?=\S)[^?!'"“”’》〉」』]{1,40}([》〉」』’'"”])""")
_STOP_BEFORE_QUOTATION = re.compile(
    rf"""[가-힣][.?!] (?=[《〈「『‘'"“](?!{_QUOTATIVE.pattern})\S)"""
)
_EMOJI_STOP = re.compile(
    r"(?:[어아해에예네게세워와까나가래려져봐돼데든]요|니다|죠)(?=[☀-➿\U0001f300-\U0001faff])"
)


def mend_sentences(pieces: list[Piece], text: str) -> list[Piece]:
    """The pieces of one line or paragraph, with the right ones starting a sentence."""
    if not pieces:
        return pieces
    line = _Line(pieces, text)
    given = {index for index, piece in enumerate(pieces) if piece[4]}
    quoted = {
        index
        for found in _EMBEDDED_QUOTATION.finditer(text)
        for index in range(line.piece_at(found.start()) + 1, line.piece_at(found.end()) + 1)
    }
    candidates = (given - line.after_nouns_in_marks()) | line.before_quotations()
    starts, reached = [0], 0
    for index in sorted(candidates | line.after_emoji()):
        if index > reached:
            reached = line.past_decoration(index)
            index = line.before_openers(reached, starts[-1])
            if starts[-1] < index < len(pieces) and index not in quoted and line.may_open(index):
                starts.append(index)
    for index in given.symmetric_difference(starts):
        pieces[index] = (*pieces[index][:4], index not in given)
    return pieces


class _Line:
    def __init__(self, pieces: list[Piece], text: str) -> None:
        self.pieces, self.text = pieces, text

    def piece_at(self, offset: int) -> int:
        return bisect_left(self.pieces, (offset,))

    def form(self, index: int) -> str:
        return self.text[self.pieces[index][0] : self.pieces[index][1]]

    def tag(self, index: int) -> str:
        return self.pieces[index][2]

    def follows_space(self, index: int) -> bool:
        return index in (0, len(self.pieces)) or self.pieces[index - 1][1] < self.pieces[index][0]

    def after_emoji(self) -> set[int]:
        """An emoji after a polite ending stands for a full stop, which Kiwi may not see."""
        return {self.piece_at(found.end()) for found in _EMOJI_STOP.finditer(self.text)}

    def before_quotations(self) -> set[int]:
        """Kiwi may leave a quotation or a title with the sentence that has just ended."""
        starts = {self.piece_at(stop.end()) for stop in _STOP_BEFORE_QUOTATION.finditer(self.text)}
        return {index for index in starts if self.tag(index - 1) == "SF"}

    def after_nouns_in_marks(self) -> set[int]:
        """No sentence ends with a title, or with a noun's bracket: 건물(이하 …라 한다) 중"""
        nouns = [found.span() for found in _GLOSS.finditer(self.text)]
        nouns += [found.span(1) for found in _TITLE.finditer(self.text)]
        return {
            self.piece_at(end)
            for noun_end, end in nouns
            if self.tag(self.piece_at(noun_end) - 1) in _NOUN_ENDS
        }

    def past_decoration(self, index: int) -> int:
        """Emoji and marks stay with the sentence that they end, unless they lead a word."""
        end = index
        while end < len(self.pieces) and self._is_decoration(end):
            end += 1
            if self.follows_space(end):
                index = end
        return index if self.follows_space(index) else end

    def _is_decoration(self, index: int) -> bool:
        form, tag = self.form(index), self.tag(index)
        if self.follows_space(index) and LIST_MARKER.fullmatch(form):
            return index + 1 == len(self.pieces)
        if tag == "SSC":
            return not self.follows_space(index)
        return tag in _DECORATION_TAGS or bool(_DECORATION.fullmatch(form))

    def before_openers(self, index: int, floor: int) -> int:
        """A list marker and an opening bracket belong to what follows them."""
        if index == len(self.pieces):
            return index
        while index > floor and self._is_opener(index - 1):
            index -= 1
        for first in range(index - 1, max(floor, index - 4) - 1, -1):
            if self.follows_space(first):
                marker = self.text[self.pieces[first][0] : self.pieces[index - 1][1]]
                if LIST_MARKER.fullmatch(marker) and (first == floor or self._ends_clause(first)):
                    return first
                break
        return index

    def _is_opener(self, index: int) -> bool:
        if self.tag(index) == "SSO" and self.form(index) not in "\"'“":
            return True
        is_mark = self.tag(index) in ("SSO", "SSC", "SS")
        return is_mark and self.follows_space(index) and not self.follows_space(index + 1)

    def _ends_clause(self, index: int) -> bool:
        """Whether what comes before could end a sentence. If not, 가. is a verb and 3. a number."""
        return self.tag(index) == "SW" or self.tag(index - 1).endswith(("SF", "SSC"))

    def may_open(self, index: int) -> bool:
        before = self.form(index - 1)
        if before in (",", ";", ":", "·") or self.tag(index - 1) == "SB":
            return False
        if self.tag(index - 1) == "W_SERIAL" and self.tag(index) == "W_SERIAL":
            return False
        if before in _QUOTATION_MARKS and _QUOTATIVE.match(self.text, self.pieces[index - 1][1]):
            return False
        if self.follows_space(index):
            return True
        if self.tag(index).startswith(_DEPENDENT_TAGS) or self.form(index) == "(":
            return False
        if self.tag(index - 1) == "SF":  # between nouns, a full stop joins them: 중소.중견기업
            return not self.tag(index - 2).startswith(("N", "XS", "SL", "SN"))
        return before not in (")", "]", "’", "'", "」", "&")
