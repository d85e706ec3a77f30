"""Word classes that clauses depend on. Verbs are listed by stem. The lists are model-written."""

from ..reference.lexicon import GROUP_NOUNS, ORGANISATION_NOUNS, PERSON_NOUNS
from ..wordlist import words

# Verbs that serve as a particle after another: 에 대해, 를 위한.
POSTPOSITIONS = {
    "에": words("대하 관하 의하 따르 비하 걸치 반하 기하 한하 앞서 잇 비추 즈음하 힘입 관련하"),
    "에도": words("불구하"),
    "를": words("위하 통하 비롯하 향하 둘러싸 막론하"),
    "로": words("인하 말미암"),
    "와": words("관련하 더불 같 아우르"),
    "": words("위하 통하 대하 관하 관련하 비롯하 더불"),
}
# Nouns that do so between 를 and 로: 회사를 상대로.
POSTPOSITION_NOUNS = words(
    "상대 대상 기준 계기 토대 바탕 기본 기반 중심 이유 근거 전제 목표 목적 필두 시작 끝 주제"
)

PASSIVE_SUFFIXES = words("되 받 당하")
PASSIVES = words(
    """잡히 붙잡히 사로잡히 먹히 읽히 막히 닫히 밟히 묻히 뽑히 꼽히 손꼽히 찍히 꽂히 얽히 적히
    갇히 잊히 맺히 뒤집히 업히 씹히 긁히 열리 팔리 들리 불리 불리우 밀리 물리 풀리 뚫리 실리
    잘리 찔리 깔리 끌리 눌리 흔들리 휩쓸리 떠밀리 털리 쓰이 놓이 쌓이 섞이 묶이 덮이 뒤덮이
    깎이 꺾이 짜이 치이 바뀌 나뉘 쫓기 쫓겨나 빼앗기 뺏기 끊기 담기 찢기 잠기 뜯기 씻기 당하
    알려지 밝혀지 이루어지 이뤄지 전해지 정해지 주어지 만들어지 세워지 지어지 여겨지 버려지
    그려지 보내지 받아들여지 행해지 치러지 옮겨지 남겨지 붙여지 쓰여지 잊혀지 맡겨지 내려지"""
)
# Verbs that take no object, so that the noun which they modify is not one.
INTRANSITIVES = words(
    """가 오 있 없 계시 살 죽 남 나 나오 나가 나서 나타나 드러나 일어나 태어나 자라 생기 생겨나
    들 들어가 들어오 들어서 돌아가 돌아오 올라가 올라오 오르 내려가 내려오 다니 머무르 머물 앉
    서 눕 자 울 웃 놀 뛰 달리 걷 날 흐르 피 뜨 솟 녹 얼 끓 타 늘 줄 늘어나 줄어들 넘 넘치 모이
    떠나 달아나 도망가 도망치 숨 다치 지나 지나가 끝나 이르 맞 빠지 붙 닿 바래 변하 속하 달하
    취하 처하 접하 되 보이 걸리 어울리 놀라 지치 늦 잠들 쉬 일하 다가오 찾아오 이어지 앞서
    뒤지 지 이기 싸우 움직이 멈추 빛나 유행하 발생하 존재하 위치하 소재하 해당하 증가하 감소하
    상승하 하락하 급증하 성장하 발전하 변화하 등장하 출생하 사망하 거주하 근무하 재직하 종사하
    활동하 참석하 참여하 참가하 출석하 출연하 출전하 출마하 진출하 입학하 입사하 입원하 취임하
    퇴직하 은퇴하 데뷔하 결혼하 이혼하 도착하 출발하 이동하 이주하 귀국하 도주하 성공하 실패하
    승리하 패배하 우승하 합류하 가입하 기여하 경과하 부합하 상당하 인접하 서식하 분포하 유래하
    출범하 노력하 협력하 생활하 작동하 폭발하 충돌하 추락하 실종하 생존하 대응하
    돌 일 그치 몰리 묵 맞서 돋보이 침입하 출국하 입국하 착수하 확산하 개봉하 녹슬 뒤따르 차 마르
    늙 시들 썩 깨 잇따르 터지 번지 퍼지 살아나 살아남 벗어나 물러나 불어나 뛰어들 머뭇거리 감돌
    출근하 퇴근하"""
)
# Of those, the ones whose subject undergoes what happens, so that AMR makes it :ARG1.
UNDERGONE = words(
    """있 없 되 죽 남 나 나타나 드러나 일어나 태어나 자라 생기 생겨나 흐르 피 녹 얼 끓 늘 줄 늘어나
    줄어들 끝나 변하 속하 달하 이어지 발생하 존재하 위치하 해당하 증가하 감소하 상승하 하락하
    성장하 발전하 변화하 출생하 사망하"""
)
# Verbs that seldom go without an object, so that a thing before them is one: 밥은 먹었다.
TRANSITIVES = words(
    """받 보 내 찾 모으 만들 올리 열 벌이 보내 듣 드리 입 끌 두 겪 부르 쓰 잡 남기 마치 주 먹 마시
    사 팔 읽 넣 빼 짓 갚 빌리 버리 바꾸 고치 챙기 맡 맡기 막 닫 잃 얻 배우 가르치 키우 늘리 줄이
    높이 낮추 세우 옮기 지우 끊 씻 잊 숨기 내비치 내놓 가져오 가져가 끝내 미루 찍 갖추 담 뽑
    공개하 발표하 이용하 사용하 확인하 결정하 고려하 실시하 개최하 제공하 지급하 제출하 검토하
    준비하 마련하 구입하 구매하 판매하 주문하 처리하 확대하 강화하 추진하 운영하 도입하 설치하
    폐지하 취소하 삭제하 선정하 작성하 개발하 제작하 생산하 인수하 매각하 기각하 부과하
    붙잡 기다리 매기 책정하 진행하 구성하 조정하 개편하 관리하 적용하 시행하 배포하 공급하"""
)
# Who is told does what is asked: 동생에게 오기를 부탁했다.
REQUESTS = words(
    """요구하 요청하 촉구하 부탁하 당부하 지시하 명령하 명하 권하 권고하 권유하 주문하 호소하
    부탁드리 제안하 건의하 바라 기대하 기원하 허용하 허락하 금지하 막 방지하 강요하 시키"""
)
NAMING_VERBS = words("하 부르 불리 칭하 일컫 명명하 이름하")
BELIEFS = words("생각하 믿 여기 가정하 추정하 추측하 예상하 짐작하 전망하 의심하 착각하 상상하")

TIME_NOUNS = words(
    """때 후 뒤 전 이후 이전 직후 직전 다음 중 도중 와중 동안 사이 당시 무렵 순간 날 해 시절 시기
    시점 기간 지금 현재 오늘 어제 내일 올해 작년 지난해 내년 요즘 최근 이번 처음 그때 이때 이날
    이제 평소 원래 당초 오전 오후 아침 저녁 밤 년 달 한참 본래"""
)
# The clause before one of these is a circumstance of the next: 밥을 먹은 뒤.
CIRCUMSTANCES = TIME_NOUNS | words(
    """경우 결과 끝 채 대신 한편 가운데 만큼 대로 김 탓 덕분 덕 바람 반면 이상 데 지 등 이래 외
    나머지 동시 상태 상황 과정 터 듯 척 한 정도 때문"""
)
# The clause before one of these is its content, and has no place for it: 돈을 훔친 혐의.
CONTENT_NOUNS = words(
    """것 거 바 줄 수 적 뿐 사실 점 일 내용 취지 이유 까닭 혐의 죄 방법 방식 방안 방향 형태 형식
    계획 예정 방침 목적 목표 생각 마음 의사 의도 의지 뜻 필요 가능성 우려 위험 염려 기회 계기
    권리 의무 권한 자격 책임 능력 경험 경력 전력 모습 소리 냄새 느낌 기분 기억 행위 조건 시간
    여유 리 길 수준 자리 곳 장소 사례 실정 추세 편 셈 모양 자세 태도 습관 재미 보람 대가 비용
    효과 역할 작업 노력 전략 절차 근거 기반 여건 환경 정황 흔적 장면 현상 문제
    준비 신세 위치 입장 이점 장점 단점 특징 한계"""
)
# Of those, the ones that may also fill a gap in it: 보도된 내용.
CONTENT_OR_THING = words(
    "내용 방법 방안 방식 계획 문제 곳 장소 자리 사례 조건 환경 비용 절차 근거 일"
)
QUANTIFIERS = words("대부분 일부 다수 소수 이상 이하 규모 상당 종류")
ACTORS = (
    PERSON_NOUNS
    | GROUP_NOUNS
    | ORGANISATION_NOUNS
    | words("정부 경찰 검찰 법원 국회 당국 국가 군 측 양측 여야 원고 피고 당사 본인 자 이")
)
# Of nouns of three syllables or more: 청구인, 피해자, 국토부.
ACTOR_ENDINGS = tuple("자인원관사가생민객부청단장님")
