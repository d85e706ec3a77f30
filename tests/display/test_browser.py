import pytest
from spacy.tokens import Doc

from spacy_koref.annotation import get_clusters, set_clusters
from spacy_koref.display import render, view


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 1000, "height": 700})


@pytest.fixture
def visit(tab, tmp_path):
    """Opens HTML from a file. The test fails on any other request, error or dialog."""
    path, problems = tmp_path / "page.html", []
    listeners = {
        "request": lambda request: request.url == path.as_uri() or problems.append(request.url),
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error),
        "dialog": lambda dialog: (problems.append(dialog.message), dialog.dismiss()),
    }

    def visit(html, scheme="light", width=1000):
        path.write_text(html, encoding="utf-8")
        tab.mouse.move(0, 0)
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size({"width": width, "height": 700})
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not problems


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def lit(page):
    return texts(page, ".text .lit")


def word(page, text):
    return page.locator(f'[data-token]:text-is("{text}")').first


def node(page, concept):
    return page.locator(f'.node:has(text:text-is("{concept}"))').first


def style(locator, name, pseudo=None):
    return locator.evaluate("(e, [n, p]) => getComputedStyle(e, p)[n]", [name, pseudo])


def test_hover_lights_the_innermost_chain_in_its_own_document(visit, doc):
    page = visit(render([doc, doc]))
    mention = page.locator(".chain").first
    assert style(mention, "boxShadow") == "none"
    assert style(mention, "content", "::after") == '"1"'
    word(page, "그").hover()
    assert lit(page) == ["철수", "그"]
    assert style(mention, "boxShadow") != "none"
    word(page, "누나").hover()
    assert lit(page) == ["그의 누나", "그녀"]
    page.locator("aside li").nth(1).hover()
    assert lit(page) == ["부산", "그곳"]
    page.locator("h1").hover()
    assert lit(page) == []


def test_the_keyboard_lights_a_chain_and_walks_along_it(visit, doc):
    page = visit(render(doc))
    page.locator("aside li button").last.focus()
    page.keyboard.press("Tab")
    assert (texts(page, ":focus"), lit(page)) == (["철수"], ["철수", "그"])
    page.locator("h1").hover()
    assert lit(page) == ["철수", "그"]
    page.keyboard.press("Tab")
    for key, mention in [("Right", "그곳"), ("Right", "부산"), ("Left", "그곳")]:
        page.keyboard.press(f"Arrow{key}")
        assert (texts(page, ":focus"), lit(page)) == ([mention], ["부산", "그곳"])
    page.locator("button").first.focus()
    assert lit(page) == ["부산", "그곳"]
    page.keyboard.press("Escape")
    assert lit(page) == []


def test_a_click_keeps_a_chain_lit(visit, doc):
    page = visit(render(doc))
    word(page, "그녀").click()
    page.locator("h1").hover()
    assert (lit(page), texts(page, "output")) == (["그의 누나", "그녀"], ["2 / 2"])
    page.get_by_label("Next mention").click()
    assert (texts(page, ".current"), texts(page, "output")) == (["그의 누나"], ["1 / 2"])
    page.locator("[aria-pressed=true]").click()
    page.locator("h1").hover()
    assert lit(page) == []


def test_nodes_and_words_light_each_other(visit, doc):
    page = visit(render(doc))
    node(page, "city").hover()
    assert texts(page, ".text .aligned") == ["부산"]
    assert texts(page, ".word.aligned text:not(.tags)") == ["부산에서"]
    assert style(word(page, "부산"), "boxShadow") != "none"
    node(page, "크-01").hover()
    assert texts(page, ".aligned") == []
    word(page, "철수").hover()
    assert texts(page, ".node.aligned text:not(.constant)") == ["person", "이름"]
    node(page, "살-01").focus()
    assert texts(page, ".text .aligned") == ["살"]


def test_marks_can_be_hidden(visit, doc):
    page = visit(render(doc))
    for name, kind in [("Entities", ".entity"), ("Chains", ".chain")]:
        assert style(page.locator(kind).first, "content", "::after") != "none"
        page.get_by_role("checkbox", name=name).uncheck()
        assert style(page.locator(kind).first, "content", "::after") == "none"
    word(page, "철수").hover()
    assert lit(page) == []


def test_markup_stays_text_in_a_page_and_in_a_notebook(visit, markup_doc, payload):
    framed = view(markup_doc, title=payload)._repr_html_()
    for html in (render(markup_doc, title=payload), f'<meta charset="utf-8">{framed}'):
        frame = visit(html).frames[-1]
        assert "".join(texts(frame, ".text")) == markup_doc.text
        assert texts(frame, "h1, h2") == [payload, payload]
        assert frame.locator("script, img, u").count() == 1


def test_two_views_in_a_notebook_keep_to_themselves_and_fit(visit, doc, korean):
    cells = [view(doc, max_height=300), view(doc, max_height=2000), view(korean("짧다."))]
    cells = "".join(cell._repr_html_() for cell in cells)
    page = visit(f'<meta charset="utf-8"><p class="note">notebook</p>{cells}')
    assert style(page.locator(".note"), "color") == "rgb(0, 0, 0)"
    _, first, second, short = page.frames
    word(second, "철수").hover()
    assert (lit(first), lit(second)) == ([], ["철수", "그"])
    short.wait_for_function("() => innerHeight < 200")
    second.wait_for_function("() => innerHeight < 1000")
    assert second.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert first.evaluate("innerHeight") == 300


# The least WCAG contrast of any text or label with what is behind it.
LEAST_CONTRAST = """() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
  const behind = (e) => {
    const colour = e.matches(".node") ? getComputedStyle(e.querySelector("rect")).fill
      : getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("main *")].map((e) => {
    const look = getComputedStyle(e, e.matches(".chain, .entity") ? "::after" : null);
    const ink = e.matches("text, textPath") ? look.fill : look.color;
    const [a, b] = [ink, behind(e)].map((colour) => luminance(colour) + 0.05);
    return e.textContent.trim() && !e.matches("g, svg, title") ? Math.max(a / b, b / a) : 21;
  });
  return Math.min(...ratios);
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_readable_in_every_colour(visit, doc, scheme):
    set_clusters(doc, [[doc[index : index + 1]] for index in range(8)])
    page = visit(render(doc), scheme)
    is_dark = style(page.locator("html"), "backgroundColor").startswith("rgb(17,")
    assert is_dark == (scheme == "dark")
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    node(page, "person").hover()
    page.locator("[data-chain]").evaluate_all("es => es.forEach((e) => e.classList.add('lit'))")
    assert page.evaluate(LEAST_CONTRAST) >= 4.5


def test_drawings_scroll_on_a_phone_and_the_page_does_not(visit, doc, korean):
    page = visit(render([doc, korean("https://example.org/" + "a" * 200)]), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".parse .scroll").first.evaluate("e => e.scrollWidth > e.clientWidth")


def test_a_5000_word_document_can_be_followed_to_its_end(visit, doc):
    chains = [[(m.start, m.end) for m in chain] for chain in get_clusters(doc)]
    set_clusters(doc, [])
    long = Doc.from_docs([doc] * 500)
    shifts = range(0, len(long), len(doc))
    set_clusters(long, [[long[a + n : b + n] for n in shifts for a, b in c] for c in chains])
    page = visit(render(long))
    assert "5,000 words" in page.locator(".heading").text_content()
    page.locator("aside li button").last.focus()
    page.keyboard.press("ArrowLeft")
    assert (len(lit(page)), texts(page, "output")) == (1000, ["1000 / 1000"])
    for element in (".current", "aside"):
        assert 0 <= page.locator(element).bounding_box()["y"] < 700
    last = page.locator(".sentence").nth(1497)
    last.locator("summary").first.click()
    node(last, "city").hover()
    assert texts(last, ".text .aligned") == ["부산"]


def test_all_drawings_open_and_close_at_once(visit, doc):
    page = visit(render(doc))
    assert page.locator(".parse:visible").count() == 1
    for button, shown in [("Open all", 3), ("Close all", 0)]:
        page.get_by_role("button", name=button).click()
        assert page.locator(".parse:visible").count() == shown


def test_labels_do_not_get_in_the_way_of_searching_and_copying(visit, doc):
    page = visit(render(doc))
    sentence = "철수는 부산에서 살고 싶다."
    assert page.evaluate("(text) => find(text)", sentence)
    assert page.evaluate("String(getSelection())") == sentence
