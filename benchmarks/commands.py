"""Times each command, and the workbench's answers, on simulated inputs of three sizes. Prints Markdown tables.

python benchmarks/commands.py [cases] [tables] [requests]
"""

import compileall
import json
import subprocess
import sys
import tempfile
import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import simulated_tables as simulated
from cases import model

import cascade
from cascade.workbench.requests import Bench

WITNESSES = (10, 100, 1000)
ROWS = (200, 50_000, 500_000)
# In the order in which they can run: some read what an earlier one wrote.
ON_CASES = [
    "check case.casc",
    "eval case.casc",
    "derive case.casc",
    "audit case.casc",
    "sweep case.casc hit_rate_of_w3 -o chart.svg",
    "render case.casc -o report.html",
    "render case.casc -o report.docx",
    "render case.casc -o report.tex",
    "verify report.html",
    "diff case.casc later.casc -o addendum.html",
    "export case.casc -o network.xdsl",
    "import network.xdsl --compare hypothesis -o imported.casc",
    "fmt case.casc",
]
# Each has its table, its sizes, and the function that does the same to a frame.
ON_TABLES: list[tuple[str, Callable[[int], pl.DataFrame], tuple[int, ...], Callable[..., Any]]] = [
    ("batch CASE in.csv -o out.csv", simulated.patients, ROWS, cascade.batch),
    (
        "batch CASE in.csv -o out.csv --truth truth",
        simulated.patients,
        ROWS,
        partial(cascade.validate, truth="truth"),
    ),
    (
        "simulate CASE -n ROWS -o out.csv",
        simulated.patients,
        ROWS,
        lambda case, rows: cascade.simulate(case, len(rows)),
    ),
    ("fit in.csv --truth truth", simulated.ratings, ROWS, lambda _, rows: cascade.fit(rows, truth="truth")),
    ("fit in.csv", simulated.unverified_ratings, ROWS, lambda _, rows: cascade.fit(rows)),
    ("fit in.csv", simulated.studies, (12, 300, 3000), lambda _, rows: cascade.fit(rows)),
    (
        "learn in.csv --truth diagnosis",
        simulated.past_cases,
        (300, 10_000, 100_000),
        lambda _, rows: cascade.learn(rows, truth="diagnosis"),
    ),
    (
        "study in.csv",
        simulated.responses,
        (1200, 24_000, 240_000),
        lambda _, rows: cascade.study(rows).to_dict(),
    ),
]


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(folder: Path, arguments: Iterable[str]) -> float:
    command = [sys.executable, "-m", "cascade", *arguments]
    return seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))


def case_text(witnesses: int, changed: int = 0) -> str:
    """A tree of events with five witnesses to each. Every number has limits."""
    made = model("tree", witnesses // 5, witnesses, seed=5)
    made.reports[:changed] = [each._replace(says_yes=not each.says_yes) for each in made.reports[:changed]]
    return made.text(uncertain=True)


def on_a_case(witnesses: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "case.casc").write_text(case_text(witnesses))
        (folder / "later.casc").write_text(case_text(witnesses, changed=5))
        return [run(folder, [word.replace("_", " ") for word in line.split()]) for line in ON_CASES]


def cases() -> Iterator[list[str]]:
    yield ["Command", *(f"{each:,} witnesses" for each in WITNESSES)]
    for line, *times in zip(ON_CASES, *map(on_a_case, WITNESSES), strict=True):
        written = Path(line.split()[-1]).suffix if line.startswith("render") else ""
        yield [f"`{line.split()[0]}` {written}".strip(), *(f"{each:.2f}" for each in times)]


def tables() -> Iterator[list[str]]:
    yield ["Command", "Table", "Rows", "As a command", "As a function"]
    for line, make, sizes, function in ON_TABLES:
        commands, calls = [], []
        function(cascade.load(simulated.PATHWAY), make(sizes[0]))  # loads the libraries
        for size in sizes:
            frame, filled = make(size), {"CASE": str(simulated.PATHWAY), "ROWS": str(size)}
            with tempfile.TemporaryDirectory() as scratch:
                frame.write_csv(Path(scratch) / "in.csv")
                commands.append(run(Path(scratch), [filled.get(word, word) for word in line.split()]))
            calls.append(seconds(partial(function, cascade.load(simulated.PATHWAY), frame)))
        yield [
            f"`{line.split()[0]}{' --truth' if '--truth' in line else ''}`",
            make.__name__.replace("_", " "),
            "; ".join(f"{each:,}" for each in sizes),
            *("; ".join(f"{each:.2f}" for each in times) for times in (commands, calls)),
        ]


def in_the_workbench(witnesses: int) -> dict[str, float]:
    """One session, in which each request may use what the earlier ones worked out."""
    bench, times = Bench(), {}
    files = [{"name": "case.casc", "text": case_text(witnesses)}]
    later = [{"name": "case.casc", "text": case_text(witnesses, changed=5)}]

    def scene(**trial: Any) -> dict[str, Any]:
        trial = {"values": {}, "left_out": [], "answers": {}} | trial
        return {"files": files, "choice": {"version": "", "settings": [], "at": "", "trial": trial}}

    def ask(action: str, request: str, arguments: dict[str, Any]) -> Any:
        start = time.perf_counter()
        response = bench.respond(json.dumps([request, arguments]))
        times[action] = time.perf_counter() - start
        return json.loads(response)["result"]

    change = {"do": "set", "card": "hypothesis h 1", "key": "prior", "value": "0.3"}
    slid = scene(values={"hit rate of w3": "0.7"})
    ask("The ratio, after an edit", "answer", scene())
    ask("Colour the text", "marks", {"files": files, "name": "case.casc"})
    ask("Show the forms", "forms", {"files": files})
    ask("Fill in a form", "fill", {"files": files, "action": change})
    ask("Show the sliders", "levers", scene())
    ask("The rest of the opinion", "opinion", scene())
    ask("The ratio, after a slider", "answer", slid)
    ask("Keep a trial", "keep", slid | {"name": "kept", "description": ""})
    report = ask("The report", "report", scene() | {"sources": "relevant", "brief": False, "suffix": "html"})
    ask(
        "Verify it",
        "verify",
        {"name": "r.html", "stored": b64encode(report["file"]["text"].encode()).decode()},
    )
    sides = {"earlier": {"kind": "case", "files": files}, "later": {"kind": "case", "files": later}}
    ask("Compare two cases", "compare", sides | {"suffix": "html"})
    return times


def requests() -> Iterator[list[str]]:
    yield ["Action", *(f"{each:,} witnesses" for each in WITNESSES)]
    in_the_workbench(20)  # loads the libraries
    by_size = list(map(in_the_workbench, WITNESSES))
    for action in by_size[0]:
        yield [action, *(f"{times[action]:.3f}" for times in by_size)]


def main() -> None:
    compileall.compile_dir(Path(cascade.__file__).parent, quiet=1)  # an editable install may have no bytecode
    for part in (cases, tables, requests):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            header, *rows = part()
            print(*(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), "", sep="\n")


if __name__ == "__main__":
    main()
