"""The built file, opened from the disk in Chromium and used as a person would use it."""

import json
import re
import socket
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from command_line import run, saved

SCENARIOS = Path(__file__).parents[2] / "scenarios"
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)

SMALL = """\
case "Small"
hypothesis guilty "He did it"
hypothesis innocent "Another did it"
source guard "The guard"
  hit rate 0.8, false alarm rate 0.1  # a private comment
source porter "The porter"
  hit rate 0.6, false alarm rate 0.2
report guard says guilty
report porter says guilty
"""
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  files.forEach(([name, text], lastModified) => dataTransfer.items.add(new File([text], name, { lastModified })));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
HOLD = """(request) => {
  const post = Worker.prototype.postMessage;
  window.release = null;
  Worker.prototype.postMessage = function (message) {
    if (!String(message).startsWith(`["${request}"`)) return post.call(this, message);
    Worker.prototype.postMessage = post;
    window.release = () => post.call(this, message);
  };
}"""


class Workbench:
    def __init__(self, page, file):
        self.page, self.faults, self.requests = page, [], []
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda question: question.accept())
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        page.context.on("request", lambda request: self.requests.append(request.url[:100]))
        page.goto(file.as_uri())
        self.ratio = page.locator(".answer .ratio > strong").first
        self.results = page.locator("#results")
        self.editor = page.locator(".cm-content")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def drop(self, files):
        self.page.evaluate(DROP, list(map(list, files.items())))
        expect(self.page.get_by_text("Reading…")).to_be_hidden()

    @contextmanager
    def holding(self, request):
        """Keeps the next such request from Python, as a slow computer would."""
        self.page.evaluate(HOLD, request)
        try:
            yield lambda: self.page.wait_for_function("() => !!window.release")
        finally:
            self.page.evaluate("() => window.release?.()")

    def open(self, text):
        self.drop({"case.casc": text})

    def example(self, name):
        self.press("Examples")
        self.page.locator("dialog").get_by_text(f"{name}.casc", exact=True).last.click()

    def add(self, button, answers):
        self.press(button)
        dialog = self.page.locator("dialog")
        for question, answer in answers.items():
            control = dialog.get_by_label(question)
            is_a_list = control.evaluate("(each) => each.tagName") == "SELECT"
            control.select_option(label=answer) if is_a_list else control.fill(answer)
        self.press("Add", dialog)
        expect(dialog).to_be_hidden()

    def download(self, button, folder):
        with self.page.expect_download() as started:
            self.press(button)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path


@pytest.fixture(scope="module")
def running(browser, workbench_file):
    """One page for all, since Python takes seconds to start."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, offline=True)
    bench = Workbench(context.new_page(), workbench_file)
    expect(bench.ratio).to_have_text("230")
    yield bench
    context.close()


@pytest.fixture
def bench(running):
    running.faults.clear()
    running.page.keyboard.press("Escape")
    running.tab("Forms")
    yield running
    assert not running.faults
    assert all(each.startswith(("file:", "data:", "blob:")) for each in running.requests)


def test_the_file_is_small_enough_to_mail(workbench_file):
    assert workbench_file.stat().st_size < 30_000_000


def test_every_scenario_gives_the_very_report_that_the_command_line_does(bench, tmp_path):
    bench.tab("Report")
    unlike = []
    for path in sorted(SCENARIOS.glob("*.casc")):
        bench.example(path.stem)
        made_here = bench.download("Download HTML", tmp_path)
        assert made_here.stem == path.stem
        expect(bench.results).to_have_attribute("aria-busy", "false")
        expect(bench.results.locator(".stale")).to_have_count(0)
        if (result := run("verify", made_here)).exit_code:
            unlike.append(result.output)
    assert not unlike


def test_a_newcomer_builds_a_case_without_seeing_the_syntax(bench, tmp_path):
    page = bench.page
    bench.press("New")
    expect(bench.results).to_contain_text("Begin with two rival accounts")
    page.get_by_label("What is the case called?").fill("R v Doe")
    for account in ("Doe drove the car", "Someone else drove it"):
        bench.add("Add an account", {"What is this account?": account})
    chances = {"if “Doe drove the car”": "90%", "if “Someone else drove it”": "9%"}
    bench.add("Add an event", {"What may have happened?": "His car was there", **chances})
    rates = {"When it is true": "88%", "When it is false": "8%"}
    bench.add("Add a witness or test", {"Who is the witness": "A neighbour", **rates})
    said = {"Who spoke?": "A neighbour", "asked about": "His car was there", "Did they say": "Yes"}
    bench.add("Add what a witness said", said)
    expect(bench.ratio).to_have_text("5.3")  # 0.8/0.152

    page.get_by_label("When it is false").fill("20%")
    expect(bench.ratio).to_have_text("3.1")  # 0.812/0.2612
    page.get_by_label("When it is true").fill("often")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("Write a number")
    case = bench.download("Save", tmp_path)
    assert case.read_text().startswith('case "R v Doe"')
    assert json.loads(run("eval", case, "--json").stdout)["ratios"][0]["exact"] == "2030/653"


def test_forms_and_text_change_each_other_and_one_undo_covers_both(bench):
    bench.open(SMALL)
    rate = bench.page.get_by_role("group", name="guard").get_by_label("When it is true")
    rate.fill("0.4")
    expect(bench.ratio).to_have_text("12")
    bench.tab("Text")
    expect(bench.editor).to_contain_text("hit rate 0.4, false alarm rate 0.1  # a private comment")
    bench.editor.press("Control+End")
    bench.page.keyboard.insert_text("finding dna\n  given guilty: 0.5\n  otherwise: 0.1\n")
    expect(bench.ratio).to_have_text("60")
    bench.tab("Forms")
    expect(bench.page.get_by_label("How probable is this otherwise?")).to_have_value("0.1")
    for ratio in ("12", "24"):
        bench.page.keyboard.press("Control+z")
        expect(bench.ratio).to_have_text(ratio)
    expect(rate).to_have_value("0.8")
    bench.press("Redo")
    expect(rate).to_have_value("0.4")


def test_half_of_a_mistyped_number_is_not_left_in_the_case(bench):
    bench.open(SMALL + "finding dna\n  given guilty: 0.5\n  otherwise: 0.1\n")
    chance = bench.page.get_by_label("How probable is this otherwise?")
    for typed, ratio in (("0.2", "60"), ("0.25", "48"), ("0.25 fo", "120"), ("0.5", "24"), ("31", "120")):
        chance.fill(typed)
        expect(bench.ratio).to_have_text(ratio)
    chance.press("Tab")
    expect(bench.page.get_by_text("Did you mean 31%? The case still has 0.1.")).to_be_visible()
    for typed, ratio in (("0.2", "60"), ("0.25", "48")):
        chance.fill(typed)
        expect(bench.ratio).to_have_text(ratio)
    bench.press("Undo")
    expect(bench.ratio).to_have_text("120")


def test_what_is_typed_is_not_lost_by_leaving_the_form_at_once(bench):
    bench.open(SMALL)
    bench.page.get_by_role("group", name="porter").get_by_label("Short name").fill("doorman")
    bench.tab("Text")
    expect(bench.editor).to_contain_text("report doorman says")
    bench.tab("Forms")
    bench.page.get_by_role("group", name="guard").get_by_label("When it is true").fill("0.5 or 0.6")
    bench.tab("Text")
    expect(bench.page.locator(".notice")).to_contain_text("“0.5 or 0.6” was not put into the case")


def test_the_text_has_messages_completion_hover_and_the_running_ratio(bench):
    page = bench.page
    bench.open("# 🕵🕵\n" + SMALL)
    bench.tab("Text")
    expect(page.locator(".running-ratio")).to_have_text(
        [f"Λ so far {each} for guilty against innocent" for each in (8, 24)]
    )
    page.locator(".cm-line", has_text="report porter").hover(position={"x": 90, "y": 10})
    expect(page.locator(".hover")).to_contain_text("says yes 60% of the time")

    bench.editor.press("Control+End")
    page.keyboard.type("report porter says inn")
    expect(page.locator(".cm-lintRange-error")).to_have_text("inn")
    expect(bench.results).to_contain_text("Stale")
    expect(bench.ratio).to_have_text("24")
    page.get_by_role("option", name="innocent").click()
    expect(bench.editor).to_contain_text("report porter says innocent")


def test_a_click_on_the_diagram_goes_to_the_declaration(bench):
    bench.open(SMALL)
    bench.press("Go to porter")
    expect(bench.page.get_by_role("group", name="porter").get_by_label("Who is")).to_be_focused()
    bench.tab("Text")
    bench.press("Go to guard")
    bench.page.wait_for_function("() => getSelection().toString() === 'guard'")


def test_a_trial_is_marked_and_can_be_dropped_or_kept(bench, tmp_path):
    page = bench.page
    bench.open(SMALL)
    bench.tab("What if")
    page.get_by_role("checkbox", name="The guard").uncheck()
    expect(bench.ratio).to_have_text("3")
    expect(bench.results).to_contain_text("Before your changes, the answer was a ratio of 24 for “He did it”")
    bench.press("Drop the trial")
    expect(bench.ratio).to_have_text("24")

    page.get_by_label("The answer of The porter").select_option("no")
    expect(bench.ratio).to_have_text("4")
    expect(page.locator(".dial").first).to_contain_text("Below 0.2, the evidence favours “Another did it”")
    page.get_by_role("slider", name="The hit rate of “The guard”").fill("200")  # even odds
    expect(bench.ratio).to_have_text("2.5")
    bench.press("Keep as a version")
    page.get_by_label("A short name").fill("defence")
    page.keyboard.press("Enter")
    expect(bench.results).to_contain_text("in the version “defence”")
    expect(bench.results).not_to_contain_text("A trial")
    evaluated = run("eval", bench.download("Save", tmp_path), "--as", "defence", "--json")
    assert json.loads(evaluated.stdout)["ratios"][0]["exact"] == "5/2"
    page.get_by_label("Whose version?").select_option("")
    expect(bench.ratio).to_have_text("24")


def test_a_moment_leaves_out_what_came_later(bench):
    bench.example("missed-embolism")
    bench.tab("What if")
    bench.page.get_by_label("At what moment?").select_option("08:10, after triage")
    expect(bench.ratio).to_have_text("3.3")
    expect(bench.page.locator(".evidence li")).to_have_count(2)


def test_the_report_downloads_as_the_command_line_writes_it_and_prints(bench, tmp_path):
    (own := tmp_path / "own").mkdir()
    case = saved(own, SMALL)
    bench.open(SMALL)
    bench.tab("Report")
    for button, suffix in (("Download LaTeX", "tex"), ("Download Word", "docx")):
        run("render", case, "-o", own / f"case.{suffix}")
        bench.download(button, tmp_path)
    assert (tmp_path / "case.tex").read_bytes() == (own / "case.tex").read_bytes()
    ours, theirs = (ZipFile(each / "case.docx").read("word/document.xml") for each in (tmp_path, own))
    assert ours == theirs
    assert "private comment" not in bench.download("Download HTML", tmp_path).read_text()

    preview = bench.page.frame_locator("iframe")
    preview.get_by_role("link", name="Record").click()
    expect(preview.get_by_role("heading", name="Record")).to_be_in_viewport()
    bench.page.evaluate("() => frames[0].addEventListener('beforeprint', () => { window.isPrinted = true })")
    bench.press("Print")
    bench.page.wait_for_function("() => window.isPrinted")


def test_a_case_is_saved_and_opened_with_its_includes(bench, tmp_path):
    bench.example("graded-sources")
    archive = bench.download("Save", tmp_path)
    assert ZipFile(archive).namelist() == ["graded-sources.casc", "library/source-grades.casc"]
    shown = bench.ratio.inner_text()
    bench.press("New")
    with bench.page.expect_file_chooser() as chooser:
        bench.press("Open")
    chooser.value.set_files(archive)
    expect(bench.ratio).to_have_text(shown)


def test_a_report_from_the_command_line_is_verified_and_a_doctored_one_is_not(bench, tmp_path):
    run("render", saved(tmp_path, SMALL), "--set", "hit rate of guard=0.4", "-o", tmp_path / "theirs.html")
    report = (tmp_path / "theirs.html").read_text(encoding="utf-8")
    outcome = bench.page.locator(".outcome")
    bench.drop({"theirs.html": report})
    expect(outcome).to_contain_text("This report is what the case inside it gives.")
    expect(bench.ratio).to_have_text("12")
    bench.press("Ask “what if” of its case")
    bench.page.get_by_role("checkbox", name="The porter").uncheck()
    expect(bench.ratio).to_have_text("4")

    script = "<script>top.document.title = 'ran'</script><img src=x onerror=\"top.document.title = 'ran'\">"
    bench.drop({"theirs.html": report.replace("about 12 times", f"about 120 times{script}")})
    expect(outcome).to_contain_text("NOT what the case inside it gives")
    expect(outcome).to_contain_text("about 120 times")
    assert bench.page.locator("#workbench :is(script, img)").count() == 0
    assert bench.page.title() != "ran"


def test_what_was_found_of_one_file_is_never_shown_with_another(bench, tmp_path):
    case = saved(tmp_path, SMALL)
    run("render", case, "-o", tmp_path / "full.html")
    run("render", case, "--brief", "-o", tmp_path / "brief.html")
    full, brief = ((tmp_path / f"{each}.html").read_text(encoding="utf-8") for each in ("full", "brief"))
    findings, notice = bench.page.locator(".outcome, .document"), bench.page.locator(".notice")
    for earlier, refused in (
        ({"full.html": full}, {"brief.html": brief}),
        ({"a.casc": SMALL, "b.casc": SMALL}, {"theirs.docx": "PK"}),
    ):
        bench.drop(earlier)
        expect(findings).to_have_count(1)
        bench.drop(refused)
        expect(notice).to_contain_text("cannot be verified")
        assert findings.count() == 0

    bench.drop({"a.casc": SMALL, "b.casc": SMALL})
    bench.example("glass")
    expect(bench.page.get_by_role("button", name="Choose a report")).to_be_visible()

    # The second file comes while the first is still being checked.
    with bench.holding("verify") as wait_until_held:
        bench.page.evaluate(DROP, [["full.html", full]])
        wait_until_held()
        bench.page.evaluate(DROP, [["theirs.docx", "PK"]])
    expect(notice).to_contain_text("theirs.docx cannot be verified")
    assert findings.count() == 0


def test_what_was_being_typed_does_not_land_in_the_next_case(bench):
    bench.open(SMALL)
    bench.page.get_by_role("group", name="porter").get_by_label("Short name").fill("doorman")
    bench.open(SMALL.replace("0.8", "0.4"))
    expect(bench.ratio).to_have_text("12")
    bench.tab("Text")
    expect(bench.page.locator(".running-ratio")).to_have_count(2)
    assert "doorman" not in bench.editor.inner_text()


def test_two_files_give_their_diff(bench):
    bench.drop({"old.casc": SMALL, "new.casc": SMALL.replace("0.8", "0.4")})
    expect(bench.page.locator("#pane")).to_contain_text("From old.casc to new.casc")
    expect(bench.page.frame_locator("iframe").locator(".ratio strong")).to_have_text("12")
    bench.press("The other way round")
    expect(bench.page.frame_locator("iframe").locator(".ratio strong")).to_have_text("24")
    bench.press("Close the comparison")


def test_a_network_imports_and_the_old_forms_are_shut_meanwhile(bench):
    bench.open(SMALL)
    variable = "variable {} {{ type discrete [2] {{ yes, no }}; }}\n"
    tables = (
        "probability (ill) { table 0.1, 0.9; }\nprobability (cough | ill) { (yes) 0.8, 0.2; (no) 0.1, 0.9; }"
    )
    bench.drop({"n.bif": f"network n {{}}\n{variable.format('ill')}{variable.format('cough')}{tables}"})
    bench.page.get_by_label("Which node").select_option("ill")
    old_button = bench.page.locator(".jumps button").first
    with bench.holding("convert") as wait_until_held:
        bench.press("Import")
        wait_until_held()
        assert not old_button.evaluate("(each) => (each.focus(), each === document.activeElement)")
    bench.press("Add an established fact")
    dialog = bench.page.locator("dialog")
    dialog.get_by_label("What is established?").select_option(label="cough: yes")
    dialog.get_by_label("Is it so?").select_option("yes")
    bench.press("Add", dialog)
    expect(bench.ratio).to_have_text("8")


def test_a_hostile_case_stays_text(bench):
    markup = "<img src=x onerror=top.ran()></script><u>"
    bench.open(
        re.sub(r'"[^"]*"', f'"{markup}"', SMALL) + f'moment "{markup}"\nversion constructor "{markup}"\n'
    )
    expect(bench.results.locator(".answer")).to_contain_text(markup)
    for tab, ready in (
        ("Forms", ".card"),
        ("Text", ".as-quoted"),
        ("What if", ".dial"),
        ("Report", "iframe"),
    ):
        bench.tab(tab)
        bench.page.wait_for_selector(ready)
        assert bench.page.locator("#workbench :is(script, img[src], u)").count() == 0
    expect(bench.page.frame_locator("iframe").locator("h1").first).to_have_text(markup)


def test_the_policy_forbids_the_network_to_the_page_and_its_workers(running):
    attempts = """async (address) => {
      const refused = [];
      addEventListener("securitypolicyviolation", (event) => refused.push(event.effectiveDirective));
      const request = new XMLHttpRequest();
      request.open("GET", address);
      request.send();
      new WebSocket(address.replace("http", "ws"));
      if (globalThis.Image) new Image().src = address;
      await import(address).catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, 500));
      return refused;
    }"""
    page = running.page
    page.context.set_offline(False)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        assert {"connect-src", "img-src", "script-src-elem"} <= set(page.evaluate(attempts, address))
        assert "connect-src" in page.workers[0].evaluate(attempts, address)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    page.context.set_offline(True)
    running.requests.clear()


def test_a_slow_case_leaves_the_page_alive_and_can_be_stopped(bench):
    witness = "source s{0}\n  hit rate 0.8, false alarm rate 0.1\nreport s{0} says guilty\n"
    bench.open(SMALL + "".join(map(witness.format, range(30_000))))
    bench.tab("Text")
    bench.editor.press("Control+a")
    bench.press("Stop")
    expect(bench.results).to_contain_text("The calculation was stopped")
    bench.editor.focus()
    bench.page.keyboard.insert_text(SMALL)
    expect(bench.ratio).to_have_text("24")


def test_closing_the_tab_loses_nothing_and_what_is_kept_can_be_cleared(bench, workbench_file):
    bench.open(SMALL)
    bench.page.get_by_role("group", name="guard").get_by_label("When it is true").fill("0.7")
    expect(bench.ratio).to_have_text("21")
    again = Workbench(bench.page.context.new_page(), workbench_file)
    again.tab("Text")
    expect(again.editor).to_contain_text("hit rate 0.7")
    again.press("Privacy")
    again.press("Clear what is kept")
    assert again.page.evaluate("localStorage.length") == 0
    again.page.close()
    expect(bench.page.get_by_text("Not saved, and not kept")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 820), ("light", 360)])
def test_axe_finds_nothing_serious_and_nothing_overflows(bench, axe_script, scheme, width):
    page = bench.page
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    page.evaluate(axe_script)
    bench.open(SMALL)
    findings = []

    def look(ready):
        page.wait_for_selector(ready)
        found = page.evaluate("axe.run({ iframes: false, resultTypes: ['violations'] })")["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        findings.extend((ready, each["id"], each["nodes"][0]["html"]) for each in serious)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    bench.press("Add an event")
    look("dialog")
    page.keyboard.press("Escape")
    look(".diagram")
    for tab, ready in (("Text", ".running-ratio"), ("Report", "iframe"), ("Cross-examine", ".scrolling")):
        bench.tab(tab)
        look(ready)
    bench.tab("What if")
    page.get_by_role("checkbox", name="The guard").uncheck()
    look(".tips:not(.outdated, :empty)")
    page.set_viewport_size({"width": 1366, "height": 768})
    assert not findings
