"""What is done with each kind of file. Any outcome but a result or a located error raises."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

import cascade
from cascade.disclosure.disclose import disclose
from cascade.exchange.exporting import export_case
from cascade.exchange.importing import import_network
from cascade.report.case.provenance import build
from cascade.report.compose import compose
from cascade.report.writers.html import to_html
from cascade.text.display import HIDDEN_CHARACTER
from command_line import run, saved

SUFFIXES = (".casc", ".bif", ".net", ".xdsl", ".csv", ".html")
EVERY_CONSTRUCT = '''
case "All of it"
  note """Two
  lines"""
  date 2026-03-14
parameter glare = 0.2 (0.1 to 0.3) basis "A visit"
hypothesis guilty
  prior 1 in 10
hypothesis innocent
  prior rest
event band
  states young, old
known band is old
event x
  given guilty and band is old: 45 of 50
  otherwise: 0.1 (95% CI 0.05 to 0.2)
event colour
  given x or not (guilty): blue 0.9, "off white" rest
  otherwise: counts blue 3, "off white" 9
source alice
  stage sight
    hit rate 1 - glare^2, false alarm rate 5%
  stage word
    correct 99% either way
source bob
  positive ratio 4, negative ratio 0.25
source examiner
  given x: match 0.6, unsure 0.3, none rest
  otherwise: match 0.1, unsure 0.2, none rest
report bob says alice says x as sighting
moment "Noon"
observed colour is blue
finding level
  measured above 52
  given guilty: lognormal(median 90, factor 3)
  otherwise: normal(mean 8, sd 20)
finding place
  cost 2
  given x: circular(x 1, y 2, cep 3)
  otherwise: circular(x 2, y 2, cep 3)
ask examiner
ask alice about colour is blue as hue
  cost 0.3
standard "Sure": guilty above 95%
standard "Strong": ratio above 1000
action convict
  given guilty: 1
  otherwise: -10
action acquit
  otherwise: 0
judged by "Jury": guilty 0.7, innocent 0.3
version defence "Their figures"
  set glare = 0.6
  exclude sighting
expect guilty 20%
'''
TABLE = '''id,examiner,hue,place,glare,truth
007,match,yes,(1 2),0.2,guilty
"a ""b""",unsure,-,,25%,innocent
=1+1,NA,+,"(3.5; 4)",1 in 8,
'''
_FIRST_NODE = re.compile(rb'(?:variable|\nnode|cpt id=)\s*"?(\w+)')


@cache
def samples(suffix: str) -> list[str]:
    folder = files("cascade.scenarios")
    if suffix == ".csv":
        return [
            TABLE,
            "Audit of May\n\n" + TABLE.replace(",", ";").replace(".", ","),
            TABLE.replace(",", "\t"),
        ]
    if suffix == ".html":
        page = to_html(compose(disclose(cascade.parse(folder.joinpath("cab.casc").read_text("utf-8"))))[0])
        # Most of a page is fonts, so the second has none, and has to be from another build.
        return [page, re.sub(r"@font-face.*\n", "", page).replace(build(), "0" * 12)]
    if suffix != ".casc":
        cases = [
            cascade.parse(folder.joinpath(f"{name}.casc").read_text("utf-8")) for name in ("asia", "cab")
        ]
        return [export_case(case, suffix).text for case in cases]
    texts = sorted(each.read_text("utf-8") for each in folder.iterdir() if each.name.endswith(suffix))
    return [re.sub(r"(?m)^#.*\n", "", text) for text in texts if "\ninclude " not in text] + [
        EVERY_CONSTRUCT
    ] * 8


def is_accepted(path: Path, *, with_report: bool = False) -> bool:
    if path.suffix in (".csv", ".html"):
        return _is_accepted_by_command(path)
    try:
        if path.suffix == ".casc":
            case = cascade.load(path)
        else:
            node = _FIRST_NODE.search(path.read_bytes())
            case = import_network(path.read_bytes(), path, node[1].decode() if node else "none").case
        _check_places(case.warnings)
        cascade.evaluate(case).to_dict()
        if with_report and path.suffix == ".casc":
            cascade.derive(case).to_dict()
            cascade.render(case, path.with_suffix(".html"))
    except cascade.CaseError as error:
        assert any(each.severity == "error" for each in error.diagnostics), "refused without a reason"
        _check_places(error.diagnostics)
        return False
    except cascade.CallError as error:
        assert "node" in str(error)  # the damage hit the one that was to be compared
        return False
    return True


def _is_accepted_by_command(path: Path) -> bool:
    if path.suffix == ".html":
        results = [run("verify", path)]
    else:
        case, output = saved(path.parent, EVERY_CONSTRUCT, "for-table.casc"), path.with_name("results.csv")
        results = [
            run("batch", case, path, "--truth", "truth", "-o", output, "--force"),
            run("fit", path, "--truth", "truth"),
        ]
    for result in results:
        assert result.exit_code in (0, 3) or "error:" in result.stderr, result.output
    return results[0].exit_code in (0, 3)


def _check_places(diagnostics: tuple[cascade.Diagnostic, ...]) -> None:
    for each in diagnostics:
        assert 1 <= each.column <= len(each.span.source_line) + 1, each
        assert each.message and each.hint and not HIDDEN_CHARACTER.search(str(each)), each
        assert not each.message.startswith(("expected ,", "this network cannot be written")), each
