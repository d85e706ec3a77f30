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


@pytest.fixture
def long_sentence(doc):
    return Doc(doc.vocab, words=["가나다"] * 60, heads=[59] * 60, deps=["NP"] * 59 + ["ROOT"])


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
    assert style(mention, "content", "::after") == '"\u20601"'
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
    page.get_by_role("button", name="Open all").focus()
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
    page.locator("summary").first.click()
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
    assert visit(render([markup_doc] * 2)).locator("script, img, u").count() == 1


def test_two_views_in_a_notebook_keep_to_themselves_and_fit(visit, doc, korean):
    cells = [view(doc, max_height=200), view(doc, max_height=2000), view(korean("짧다."))]
    cells = "".join(cell._repr_html_() for cell in cells)
    page = visit(f'<meta charset="utf-8"><p class="note">notebook</p>{cells}')
    assert style(page.locator(".note"), "color") == "rgb(0, 0, 0)"
    _, first, second, short = page.frames
    word(second, "철수").hover()
    assert (lit(first), lit(second)) == ([], ["철수", "그"])
    short.wait_for_function("() => innerHeight < 200")
    second.wait_for_function("() => innerHeight < 1000")
    assert second.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert first.evaluate("innerHeight") == 200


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
    const ink = e.matches("text") ? look.fill : look.color;
    const [a, b] = [ink, behind(e)].map((colour) => luminance(colour) + 0.05);
    const hasText = (e.textContent.trim() || e.dataset.label) && !e.matches("g, svg, title");
    return hasText ? Math.max(a / b, b / a) : 21;
  });
  return Math.min(...ratios);
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_readable_in_every_colour(visit, doc, story, scheme):
    set_clusters(doc, [[doc[index : index + 1]] for index in range(8)])
    page = visit(render([doc, story]), scheme)
    page.locator("summary").first.click()
    is_dark = style(page.locator("html"), "backgroundColor").startswith("rgb(17,")
    assert is_dark == (scheme == "dark")
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
    node(page, "person").hover()
    page.locator("[data-referent]").evaluate_all("es => es.forEach((e) => e.classList.add('lit'))")
    assert page.evaluate(LEAST_CONTRAST) >= 4.5


def test_drawings_scroll_on_a_phone_and_the_page_does_not(visit, doc, korean, long_sentence):
    url = korean("https://example.org/" + "a" * 200)
    page = visit(render([long_sentence, doc, url]), width=360)
    page.locator("summary").first.click()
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
    assert page.locator(".parse:visible").count() == 0
    for button, shown in [("Open all", 3), ("Close all", 0)]:
        page.get_by_role("button", name=button).click()
        assert page.locator(".parse:visible").count() == shown


def test_labels_do_not_get_in_the_way_of_searching_and_copying(visit, doc, story):
    page = visit(render([doc, story]))
    for sentence in ("철수는 부산에서 살고 싶다.", "어제\t은퇴했다."):
        assert page.evaluate("(text) => find(text)", sentence)
        assert page.evaluate("String(getSelection())") == sentence


def test_find_hits_only_the_text_and_opens_no_drawing(visit, doc):
    page = visit(render([doc] * 3))
    assert page.evaluate("() => { let n = 0; while (n < 99 && find('철수')) n++; return n; }") == 3
    # A text fragment is sought as the find bar does it, which opens a closed <details>.
    url = page.url
    page.goto("about:blank")
    page.goto(f"{url}#:~:text=NP_AJT&text=Document%203-,3%20sentences")
    page.wait_for_function("() => scrollY > 0 || document.querySelector('[open]')")
    assert page.locator("details[open]").count() == 0


def test_copying_gives_the_text_as_it_was_written(visit, doc, story):
    page = visit(render([doc, story]))
    page.get_by_role("button", name="Open all").click()
    page.evaluate(
        "addEventListener('copy', (e) => (window.copied = e.clipboardData.getData('text')))"
    )

    def copy(first, last):
        select = "([a, b]) => getSelection().setBaseAndExtent(a, 0, b, b.childNodes.length)"
        page.evaluate(select, [first.element_handle(), last.element_handle()])
        page.keyboard.press("ControlOrMeta+c")
        return page.evaluate("copied")

    assert copy(word(page, "한빛전자"), word(page, "고맙")) == (
        '한빛전자를 세웠다.  어제\t은퇴했다.\n\n그는 "고맙'
    )
    assert copy(page.locator("body"), page.locator("body")) == f"{doc.text}\n\n{story.text}"
    page.locator(".penman summary").click()
    assert copy(page.locator("pre"), page.locator("pre")) == ""  # left to the browser


def test_a_name_lights_its_dropped_subjects_and_quotations(visit, story):
    page = visit(render(story))
    page.locator(".subject > .who").first.click()
    assert (lit(page)[0], texts(page, "output")) == ("김민준 대표", ["2 / 4"])
    assert page.locator(".quote > .lit").first.get_attribute("data-label") == "김민준"
    page.get_by_role("checkbox", name="Quotations").uncheck()
    assert (page.locator(".who:visible").count(), texts(page, "output")) == (2, ["2 / 3"])
    page.get_by_role("button", name="이서연").click()
    assert (lit(page), texts(page, ".subject:has(> .lit)")) == (["이서연", ""], ["떠났다"])
    page.get_by_label("Let go").click()
    assert (lit(page), page.locator(".steps").is_visible()) == ([], False)


@pytest.mark.parametrize("is_framed", [False, True])
def test_a_reader_picks_a_document_and_then_a_person(visit, doc, story, is_framed):
    docs = [doc] * 22 + [story] + [doc] * 7
    html = f'<meta charset="utf-8">{view(docs)._repr_html_()}' if is_framed else render(docs)
    frame = visit(html).frames[-1]
    frame.get_by_role("link", name="story").click()
    assert 0 <= frame.locator("#document-23").bounding_box()["y"] < 100
    frame.locator("#document-23").get_by_role("button", name="한빛전자").click()
    assert lit(frame) == ["한빛전자"]
    frame.locator("#document-23").get_by_role("link", name="Contents").click()
    assert 0 <= frame.locator("nav").bounding_box()["y"] < 100


def test_words_and_names_narrow_the_documents_down(visit, doc, story):
    page = visit(render([doc, story, doc]))
    for words, shown, names in [
        ("STORY", ["story"], ["김민준", "이서연", "한빛전자"]),
        ("서연", ["story"], ["이서연"]),
        ("의사 살고", ["Document 1", "Document 3"], ["철수"]),
        ("없는말", [], []),
    ]:
        page.get_by_label("Filter documents").fill(words)
        assert texts(page, "h2:visible") == texts(page, "nav strong:visible") == shown
        assert texts(page, ".names span:visible") == names
    page.get_by_role("button", name="Show all").click()
    page.get_by_role("button", name="철수, in 2 documents").click()
    assert texts(page, "output") == ["2 of 3 documents", "– / 4"]
    page.get_by_role("link", name="Document 3").click()
    page.get_by_label("Next mention").click()
    assert (texts(page, "#document-3 .current"), texts(page, ".steps output")) == (
        ["철수"],
        ["3 / 4"],
    )


@pytest.mark.parametrize("width", [1000, 360])
def test_the_next_button_stays_under_the_pointer(visit, doc, width):
    set_clusters(doc, [])
    long = Doc.from_docs([doc] * 12)
    set_clusters(long, [[long[n : n + 1] for n in range(i, len(long), len(doc))] for i in (0, 2)])
    page = visit(render(long), width=width)
    word(page, "철수").click()
    box = page.get_by_label("Next mention").bounding_box()
    for place in [*range(2, 13), 1]:
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        assert (set(lit(page)), texts(page, "output")) == ({"철수"}, [f"{place} / 12"])
        assert 0 < page.locator(".current").bounding_box()["y"] < box["y"] - 30
    assert page.get_by_label("Next mention").bounding_box() == box


# The marks whose first or last line holds none of their words.
LONE_LABELS = """() => [...document.querySelectorAll(".chain, .entity, .subject, .quote")]
  .filter((mark) => {
    const lines = [...mark.getClientRects()];
    const words = [...mark.querySelectorAll("[data-token]")]
      .flatMap((token) => [...token.getClientRects()]);
    return words[0].top - lines[0].top > 20 || lines.at(-1).top - words.at(-1).top > 20;
  }).map((mark) => mark.textContent)"""


def test_no_label_wraps_away_from_its_words(visit, story):
    page = visit(render(story))
    sweep = f"""() => Array.from({{ length: 100 }}, (_, n) => {{
      document.querySelector(".sentences").style.width = `${{230 + 3 * n}}px`;
      return ({LONE_LABELS})();
    }}).flat()"""
    assert page.evaluate(sweep) == []


def test_an_opened_sentence_is_whole_and_only_a_short_one_stays_in_sight(visit, doc, long_sentence):
    page = visit(render([doc, long_sentence]), width=360)
    page.get_by_role("button", name="Open all").click()
    page.wait_for_selector(".short")
    short, long = page.locator(".text").first, page.locator(".text").last
    assert (style(short, "position"), style(long, "position")) == ("sticky", "static")
    assert long.evaluate("e => e.scrollHeight == e.clientHeight && e.clientHeight > 400")
