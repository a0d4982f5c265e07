"""`cascade render --watch` as a process, with its page in a browser."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from cascade.editor.preview import Preview
from command_line import run, saved

CASE = 'case "First title"\nhypothesis a\nhypothesis b\ninclude "rates.casc"\nreport w says a\n'
RATES = "source w\n  hit rate 0.9, false alarm rate 0.1\n"
PATIENCE = 30_000  # milliseconds; only a failing test waits so long


@contextmanager
def watching(folder, *options):
    command = [sys.executable, "-m", "cascade", "render", "case.casc", "--watch", *options]
    with subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
            process.send_signal(signal.SIGINT)
            _, messages = process.communicate(timeout=60)
            assert (process.returncode, "Traceback" in messages) == (0, False), messages
        finally:
            process.kill()


def test_the_page_follows_every_input_and_survives_errors(browser, tmp_path, monkeypatch):
    saved(tmp_path, CASE)
    (tmp_path / "house").mkdir()
    saved(tmp_path / "house", "<p>Old chambers</p>", "letterhead.html.j2")
    page = browser.new_page()
    problem, report = page.get_by_role("alert"), page.frame_locator("iframe").locator("body")

    def shows(where, text):
        expect(where).to_contain_text(text, timeout=PATIENCE)

    with watching(tmp_path, "--templates", "house") as address:
        page.goto(address)
        shows(problem, "there is no file rates.casc")
        saved(tmp_path, RATES, "rates.casc")
        shows(report, "about 9 times")
        expect(problem).to_be_hidden()

        page.frames[1].wait_for_load_state()
        page.evaluate("frames[0].scrollTo({top: 700, behavior: 'instant'})")
        saved(tmp_path, RATES.replace("0.1", "0.3"), "draft").replace(tmp_path / "rates.casc")
        shows(report, "about 3 times")
        page.wait_for_function("() => frames[0].scrollY > 600", timeout=PATIENCE)

        whole = (tmp_path / "case.html").read_bytes()
        saved(tmp_path, CASE + "<img src=x>\n")
        shows(problem, "<img src=x>")
        shows(report, "about 3 times")
        assert (tmp_path / "case.html").read_bytes() == whole
        (tmp_path / "case.casc").unlink()
        shows(problem, "cannot read case.casc")

        saved(tmp_path / "house", "{{ absent }}", "letterhead.html.j2")
        saved(tmp_path, CASE.replace("First", "Second"))
        shows(problem, "this template failed")
        saved(tmp_path / "house", "<p>New chambers</p>", "letterhead.html.j2")
        shows(report, "New chambers")
        expect(page).to_have_title("Second title", timeout=PATIENCE)
    shows(problem, "stopped watching")
    page.close()

    monkeypatch.chdir(tmp_path)
    run("render", "case.casc", "--templates", "house", "-o", "once.html")
    assert (tmp_path / "case.html").read_bytes() == (tmp_path / "once.html").read_bytes()


def test_only_the_report_is_served_and_only_to_this_computer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, CASE)
    with Preview(".html") as preview:
        preview.show_report(b"the report")
        address = urlsplit(preview.address)

        def get(path, host=address.netloc):
            connection = HTTPConnection(address.netloc)
            connection.request("GET", path, headers={"Host": host})
            with connection.getresponse() as response:
                return response.read() if response.status == 200 else response.status

        assert preview.socket.getsockname()[0] == "127.0.0.1"
        assert get(address.path + "report") == b"the report"
        for host in ("example.org", f"example.org:{address.port}", f"{address.netloc}.example.org", ""):
            assert get(address.path + "report", host) == 403
        for path in ("/", "/report", "/case.casc", address.path + "case.casc", address.path + "../case.casc"):
            assert get(path) == 404


@pytest.mark.parametrize(
    ("arguments", "message"), [(["-"], "cannot be watched"), (["case.casc", "-o", "a.doc"], "must end in")]
)
def test_a_call_that_no_save_can_mend_is_refused(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, CASE)
    result = run("render", "--watch", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
