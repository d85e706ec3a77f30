"""Closed word classes that coreference depends on. The lists are model-written."""

from ..wordlist import words as _words

# The entity labels of things that have a name.
NAME_LABELS = ("PS", "LC", "OG")

# Pronouns, by lemma. English ones are here so that speakers work in English dialogue too.
FIRST_PERSON = _words("나 내 저 제 소인 소생 본인 짐 i me my mine myself")
FIRST_PERSON_PLURAL = _words("우리 저희 우리들 저희들 우리네 we us our ours ourselves")
SECOND_PERSON = _words("너 네 니 당신 자네 그대 임자 댁 you your yours yourself")
SECOND_PERSON_PLURAL = _words("너희 너희들 너네 여러분 당신들 자네들 그대들 니들 yourselves")
THIRD_PERSON = _words("그 그이 그분 이분 저분 걔 얘 쟤 그자 이자 그놈 이놈 저놈 궐자 he him his")
THIRD_PERSON_FEMALE = _words("그녀 그년 이년 저년 궐녀 she her hers")
THIRD_PERSON_PLURAL = _words("그들 이들 저들 그녀들 그네 그네들 걔네 얘네 그분들 they them their")
REFLEXIVES = _words("자기 자신 자기자신 자기들 자신들 자기네 스스로 himself herself themselves")
PLACE_PRONOUNS = _words("그곳 이곳 저곳 거기 여기 저기")
THING_PRONOUNS = _words("이것 그것 저것 이거 그거 저거 이 이것들 그것들 it its")
DEMONSTRATIVES = _words("이 그 저 요 해당 동 본 이번 이런 그런 같은 this that these those the")

# Nouns for people.
MALE_NOUNS = _words(
    """아버지 아버님 아빠 아비 애비 부친 부왕 할아버지 할아버님 조부 외조부 남편 신랑 서방
    서방님 아들 아드님 장남 차남 삼남 외아들 손자 사위 형 형님 오빠 오라버니 오라비 남동생 형제
    삼촌 숙부 백부 외삼촌 아저씨 장인 시아버지 매형 처남 남자 남성 사내 사나이 소년 청년 총각
    영감 신사 군 도련님 왕 국왕 황제 왕자 태자 황태자 세자 대왕 천황 임금 신부님 남학생
    남자친구 남친 첨지 생원 참봉 진사 대감 나리 옹 놈 녀석 머슴 홀아비"""
)
FEMALE_NOUNS = _words(
    """어머니 어머님 엄마 어미 에미 모친 모후 할머니 할머님 조모 외조모 아내 부인 마누라 처 첩
    신부 딸 따님 장녀 차녀 외동딸 손녀 며느리 누나 누님 누이 언니 여동생 자매 이모 고모 숙모
    아주머니 아줌마 장모 시어머니 형수 올케 여자 여성 여인 소녀 처녀 아가씨 아씨 마님 숙녀 양
    여사 여왕 왕비 왕후 황후 공주 옹주 수녀 여배우 여학생 여자친구 여친 계집 계집애 년 노파
    과부 색시 기생 여편네"""
)
TITLES = _words(
    """씨 님 군 양 옹 여사 선생 선생님 교수 교수님 박사 총장 학장 교장 교사 강사 연구원 대표
    대표이사 회장 부회장 사장 부사장 전무 상무 이사 이사장 부장 차장 과장 팀장 실장 국장 본부장
    대리 주임 사원 소장 원장 관장 센터장 위원 위원장 의원 의장 원내대표 총재 후보 당선인 대통령
    부통령 총리 부총리 수상 주석 장관 차관 청장 처장 시장 지사 도지사 군수 구청장 교육감 대사
    대변인 수석 비서 비서관 비서실장 보좌관 사무총장 판사 검사 변호사 대법관 검찰총장 경위 경감
    경사 순경 형사 서장 장군 제독 대장 중장 대령 중령 소령 대위 중위 소위 병장 상병 일병 사령관
    감독 코치 선수 주장 단장 작가 기자 앵커 아나운서 화백 시인 pd 피디 목사 신부 수녀 스님 주교
    추기경 교황 왕 여왕 대왕 황제 천황 왕자 공주 왕후 황후 서방 첨지 생원 참봉 진사 주사 영감
    대감 부인 간호사 셰프 주무관 사무관 서기관"""
)
PERSON_NOUNS = (
    MALE_NOUNS
    | FEMALE_NOUNS
    | (TITLES - _words("시장 대사 검사 이사 주장 수상 경사 소위 대리 주사 지사 양 군"))
    | _words(
        """사람 인물 분 아이 애 아기 어린이 어른 노인 젊은이 늙은이 친구 동료 동무 이웃 손님
        주인 부모 자식 자녀 동생 아우 조카 사촌 부부 애인 연인 학생 제자 스승 선배 후배 직원
        의사 환자 가수 배우 화가 학자 과학자 철학자 작곡가 소설가 정치인 군인 병사 경찰관 농부
        상인 하인 시민 주민 국민 고객 승객 관객 팬 노동자 근로자 운전자 기사 피해자 가해자
        용의자 피의자 피고인 범인 관계자 전문가 참가자 지지자 저자 주인공 요리사 공무원 회원
        멤버 양반 작자"""
    )
) - _words("년 양 군")
GROUP_NOUNS = _words(
    "부부 부모 형제 자매 가족 일행 일동 무리 군중 시위대 선수단 제작진 유족 식구 내외"
)

# Nouns by which a text refers back to a named organisation or place: 이 회사, 이 도시.
ORGANISATION_NOUNS = _words(
    """회사 기업 업체 그룹 법인 계열사 은행 증권사 항공사 제조사 방송사 방송국 신문 신문사 매체
    출판사 기관 단체 조직 협회 재단 위원회 부처 정당 당 학교 대학 대학교 병원 연구소 연구원 팀
    구단 클럽 밴드 부대 브랜드 스타트업"""
)
PLACE_NOUNS = _words(
    """곳 장소 지역 지방 도시 마을 동네 나라 국가 왕국 섬 산 강 호수 바다 항구 공항 역 공원 주
    도 시 군 구 현 거리 대륙 반도"""
)
# Bound nouns, and nouns of time, position and manner: they seldom refer to anything.
NON_REFERRING_NOUNS = _words(
    """것 거 수 등 때문 뿐 데 바 줄 듯 채 만큼 대로 따위 중 간 내 외 및 적 편 터 리 지 때 후 전
    뒤 앞 위 아래 속 안 밖 옆 사이 동안 이후 이전 이상 이하 정도 경우 가운데 당시 현재 지금
    오늘 어제 내일 다음 처음 모두 자체 관련 대부분 일부 결과 한편 최근 무엇 뭐 누구 어디 언제
    아무"""
)

SURNAMES = _words(
    """김 이 박 최 정 강 조 윤 장 임 한 오 서 신 권 황 안 송 류 유 전 홍 고 문 양 손 배 백 허
    남 심 노 하 곽 성 차 주 우 구 민 나 진 지 엄 채 원 천 방 공 현 함 변 염 여 추 도 소 석 선
    설 마 길 연 위 표 명 기 반 라 왕 금 옥 육 인 맹 제 모 탁 국 어 은 편 용 예 봉 경 피 남궁
    황보 제갈 선우 독고 사공"""
)
# The syllables that given names of two syllables commonly start and end with.
GIVEN_NAME_STARTS = (
    "가갑강건경계관광교구국권규근금기길나난남노다단달대덕도동두라래로루리린마만맹명모무문미민범병보복"
    "봄봉부비빛사산삼상새서석선설성세소솔송수숙순슬승시신아안애양여연영예오옥온완요용우욱운웅원유윤율"
    "은을응의이익인일자장재정제조종주준중지진찬창채천철청초춘충치태택판평필하학한해행향헌혁현형혜호홍"
    "화환효후훈휘흥희"
)
GIVEN_NAME_ENDS = (
    "갑강건걸결겸경곤관광교구국권규균근금기길나남녀늘단담대덕도돈동두득라락란람랑래량련렬령례로록룡루"
    "류륜률름리린림만명모목무묵문미민배백범별병보복봄봉분비빈산삼상서석선설섭성세솔송수숙순술슬승식신"
    "실심아안애양언업엽연열영예오옥온완용우욱운웅원월유윤율은음의이익인일임자재정제조종주준중지직진찬"
    "창채천철춘충탁태택표필하학한해행향헌혁현협형혜호홍화환회효후훈휘흠흥희"
)
# Syllables that lean to one gender in given names, at the end and at the start.
MALE_NAME_ENDINGS = frozenset(
    "준호훈철석식수우혁욱환규태재근균길남대덕도동득록룡만모범병복봉상섭성승식열엽오완용웅일종중진찬창천춘택표필학한헌형홍효후휘건결겸곤관광구국권기렬률묵배백빈산운익탁"
)
FEMALE_NAME_ENDINGS = frozenset(
    "아연희숙자순미은혜린나라리경옥애화정주지서영란련림슬솔선실예유윤이임향분례녀름별비님율"
)
MALE_NAME_STARTS = frozenset("철태동성상병종창대준재용광기도건석승우호범찬형규진강명정")
FEMALE_NAME_STARTS = frozenset("미혜은소수예아유지서나다보채하슬애숙순옥희가세연혜")
