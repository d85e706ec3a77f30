import pytest

from spacy_koref.korean.reference.quote_marks import find_quoted


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('그는 "가자"고 했고 "싫다"는 답을 들었다.', ['"가자"', '"싫다"']),
        ("“그가 ‘안 간다’고 했다”고 말했다.", ["“그가 ‘안 간다’고 했다”", "‘안 간다’"]),
        ('"여는 것은 곧고 닫는 것은 굽었다.” 끝.', ['"여는 것은 곧고 닫는 것은 굽었다.”']),
        ("그는 ”뒤집힌 따옴표“라고 썼다.", ["”뒤집힌 따옴표“"]),
        ('"좋다. "고 말했다.', ['"좋다. "']),
        ('"닫지 않은 말\n"다음 말"', ['"닫지 않은 말', '"다음 말"']),
        ('"두 줄에\n걸친 말"이다.', ['"두 줄에\n걸친 말"']),
        ("’24년과 ’25년에 McDonald's가 늘었다.", []),
        ('앞에서 잘린 말이다." 그가 말했다.', []),
    ],
)
def test_marks_are_paired(text, quoted):
    assert [text[start:end] for start, end, _ in find_quoted(text)] == quoted
