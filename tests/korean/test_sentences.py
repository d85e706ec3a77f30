import pytest
from kiwipiepy import Kiwi

# ‖ stands for the space between two sentences.
CASES = """
배송 빨라요👍👍‖포장도 꼼꼼해요😊
진짜 최고예요!!😍‖재구매할게요.
맛있어요 😋‖또 시킬게요 ❤️
너무 좋았다🥰‖다음에 또 가야지.
감사합니다.🙏‖좋은 하루 되세요.
축하해🎉🎉‖정말 잘됐다!
오늘 힘들었어 😢‖내일은 쉬고 싶다.
사랑해요❤️‖보고 싶어요💕
잘 먹었습니다 👨‍👩‍👧‖가족 모두 만족했어요.
이겼다🇰🇷!‖기분 좋다.
좋아요👍🏻‖추천합니다.
여기 🍕 피자가 맛있어요.
나는 ☕를 마셨다.‖맛있었다.
끝났어요.‖👉 자세한 내용은 링크를 보세요.
신청을 받습니다.‖✅ 기간은 내일까지입니다.‖✅ 장소는 강당입니다.
▶ 일시는 내일이다.‖▶ 장소는 강당이다.
※ 주차는 불가합니다.‖※ 우천 시 취소됩니다.
제3조(기간) ① 기간은 2년으로 한다.‖② 갱신할 수 있다.‖③ 해지는 서면으로 한다.
1. 서류를 낸다.‖2. 면접을 본다.‖3. 결과를 기다린다.
1) 물을 끓인다.‖면을 넣는다.‖2) 스프를 넣는다.
가. 원고는 돈을 빌렸다.‖피고는 갚았다.‖나. 원고는 소를 냈다.‖다. 법원은 기각했다.
2-1. 전원을 켠다.‖2-2. 버튼을 누른다.‖불이 들어온다.
1.1. 목적을 정한다.‖1.2. 범위를 정한다.
3. 나는 집에 간다.‖너도 가자.‖그가 온다.
(1) 갑은 물건을 준다.‖(2) 을은 돈을 준다.
㉠ 첫째 조건이다.‖㉡ 둘째 조건이다.
■ 개요를 적는다.‖● 내용을 적는다.‖★ 꼭 확인하세요.
공지입니다.‖- 내일은 쉽니다.‖- 모레는 엽니다.
Ⅰ. 서론을 쓴다.‖Ⅱ. 본론을 쓴다.
"오셨어요, 선배님."
"고맙습니다, 김 선생님."‖그는 고개를 숙였다.
안녕하세요, 여러분.‖반갑습니다.
잘 지냈니, 민수야?
어서 오십시오, 폐하.
미안해요, 엄마.‖다신 안 그럴게요.
피고는 2020. 1. 5. 원고에게 통지하였다.‖원고는 2020. 2. 1. 답변하였다.
계약은 2019. 3. 1.부터 2021. 2. 28.까지이다.
그는 돈을 받았다.‖2018. 6. 12. 그는 출국하였다.
대법원 2010. 5. 20. 선고 2007다90760 판결을 참조한다.
같은 해 7. 2. 항소하였고 같은 달 15. 취하하였다.
2018. 6. 12. 원고는 소를 제기하였다.
그는 "비가 온다. 우산을 챙겨라"고 말했다.‖나는 웃었다.
“늦었다. 빨리 가자.“라고 말했다.
"안 됩니다. 돌아가세요." 하고 경비원이 말했다.
그는 "모른다. 기억에 없다"며 "다음에 말하겠다. 미안하다"고 했다.
"가자."‖하늘이 맑았다.
"정말?"‖고양이가 울었다.
처분을 하였다(이하 ‘이 사건 처분’이라 한다).‖원고는 불복하였다.
그는 낡은 창고(이하 ‘별관’이라 한다) 중 절반을 빌렸다.‖월세는 밀렸다.
마을 규약(이하 ‘규약’이라고만 한다) 제12조에 따른다.
정말 좋았어요(웃음)‖다음에 또 올게요.
그는 마흔에 귀농하였다.‖《텃밭통신》 편집장도 지냈다.
수업은 둘로 나뉜다.‖‘겨울나무’ 시간에는 가지치기를 배운다.
주인은 가게를 닫지 않았습니다.‖"제가 쉬면 다들 굶잖아요. 그건 안 돼요"라고 말합니다.
그는 시집을 냈다.‖《새벽》, 《물결》 등 다섯 권이다.
그는 '이제 집에 간다. '라고 말했다.
점수는 3.5였다.‖평균은 4.0이다.
광역.기초 자치단체가 참여했다.
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_sentences(korean, case):
    wanted = case.split("‖")
    assert [sentence.text for sentence in korean(" ".join(wanted)).sents] == wanted


def test_a_long_line_has_the_sentences_and_tokens_of_its_parts(korean):
    sentence = "원고는 2019. 4. 15. 피고에게 돈을 빌려주었다."
    sentences = list(korean(" ".join([sentence] * 200)).sents)
    assert len(sentences) == 200
    assert {tuple(t.text for t in each) for each in sentences} == {
        tuple(t.text for t in korean(sentence))
    }


@pytest.fixture
def given_to_kiwi(korean, monkeypatch):
    korean("준비")
    texts, tokenize = [], Kiwi.tokenize

    def spy(kiwi, text, **settings):
        texts.append(text)
        return tokenize(kiwi, text, **settings)

    monkeypatch.setattr(Kiwi, "tokenize", spy)
    return texts


@pytest.mark.parametrize("unit", ["-", "a", "가", "나무 "])
def test_kiwi_never_reads_a_long_run_at_once(korean, given_to_kiwi, unit):
    text = unit * (4500 // len(unit))
    assert korean(text).text == text
    assert len(given_to_kiwi) == 3 and max(map(len, given_to_kiwi)) <= 2000


def test_only_the_sentences_with_a_misread_name_are_read_again(korean, given_to_kiwi):
    plain = "원고는 2019. 4. 15. 돈을 빌려주었다. "
    first, last = "노을찬은 2019. 5. 2. 도착했다. ", "정하의는 이미 떠났다."
    parts = [plain, first, plain, plain, last]
    doc = korean("".join(parts))
    assert given_to_kiwi == [doc.text, first, last]
    assert [sentence.text_with_ws for sentence in doc.sents] == parts
    assert [token.text for token in doc if token.tag_ == "NNP"] == ["노을찬", "정하의"]
    assert [(t.text, t.tag_) for t in doc] == [(t.text, t.tag_) for p in parts for t in korean(p)]


def test_sentences_with_no_full_stop_between_them_are_read_again_together(korean, given_to_kiwi):
    doc = korean("비가 온다. 우산 챙겼어요 정하의는 안 챙겼대요")
    assert given_to_kiwi[1:] == ["우산 챙겼어요 정하의는 안 챙겼대요"]
    assert "정하의" in [token.text for token in doc]
