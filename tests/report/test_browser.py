"""The HTML in real Chromium."""

import io

import pytest
from pypdf import PdfReader

import cascade
from report_cases import AWKWARD, DOE, HOSTILE, SCENARIOS, crowd, forty_events, rendered

CASES = {path.stem: path for path in SCENARIOS} | {
    "forty": forty_events(),
    "crowd": crowd(200),
    "hostile": HOSTILE,
}

FAULTS = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const outside = text => {
    const inner = text.getBoundingClientRect(), outer = text.closest("svg").getBoundingClientRect();
    return inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 2;
  };
  return [
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
    ...all("table").filter(t => !t.caption || !t.querySelector("th[scope=col]")).map(() => "a bare table"),
    ...all("svg").filter(s => !s.getAttribute("aria-label")).map(() => "a figure with no description"),
    ...all("svg text").filter(outside).map(text => "clipped: " + text.textContent),
    ...all("math").filter(m => m.textContent.includes("\\\\")).map(m => "raw LaTeX: " + m.textContent),
    ...all("nav a").filter(a => !document.querySelector(a.hash)).map(a => "a dead link: " + a.hash),
  ];
}"""


@pytest.mark.parametrize("name", CASES)
def test_a_report_reads_on_a_phone_and_prints_on_a4_with_no_network_or_script(name, browser, tmp_path):
    case = CASES[name]
    path = rendered(case if isinstance(case, str) else cascade.load(case), tmp_path)
    with browser.new_page(viewport={"width": 360, "height": 700}, java_script_enabled=False) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.evaluate(FAULTS) == []
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        printed = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert [round(float(side) / 72 * 25.4) for side in printed[0].mediabox[2:]] == [210, 297]
    assert "Background and assumptions" in printed[1].extract_text()[:60], "the conclusion must fit one page"


def test_formulas_are_laid_out_as_mathematics_in_the_embedded_font(browser, tmp_path):
    with browser.new_page() as page:
        page.goto(rendered(DOE, tmp_path).as_uri())
        above, below = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
        loaded = page.evaluate(
            "document.fonts.ready.then(all => [...all].filter(f => f.status == 'loaded').map(f => f.family))"
        )
    assert above["y"] + above["height"] <= below["y"]
    assert "Report Math" in loaded


def test_hostile_text_is_shown_and_not_run(browser, tmp_path):
    with browser.new_page() as page:
        page.goto(rendered(HOSTILE, tmp_path).as_uri())
        assert page.title() == page.inner_text("h1") == AWKWARD
        assert page.locator("script").count() == 0
        assert "证人" in page.locator("svg").first.text_content()
