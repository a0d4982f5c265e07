"""Runs Cascade beside its peers, checks that the answers agree, and prints a Markdown table of the times.

    python benchmarks/run.py [--networks FOLDER] [--only WORD] [--seed N]

FOLDER holds alarm.bif, hepar2.bif and so on, gzipped or not. See docs/performance.md.
"""

import argparse
import compileall
import gc
import gzip
import math
import platform
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import peers
import polars
import pyagrum as gum
from cases import SHAPES, differential, model, shared_rates

import cascade

NETWORKS = {
    "alarm": "HYPOVOLEMIA",
    "hepar2": "Cirrhosis",
    "win95pts": "PrtOn",
    "andes": "GOAL_2",
    "pathfinder": "Fault",
}
ROWS, ROWS_FOR_THE_PEER = 100_000, 5_000
DRAWS, DRAWS_FOR_THE_PEER = 10_000, 2_000
QUERIES = 100
CASCADE = [sys.executable, "-m", "cascade"]


class Row(NamedTuple):
    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None


def timed(
    work: Callable[[Any], Any], prepare: Callable[[], Any] = lambda: None, runs: int = 5
) -> tuple[float, Any]:
    """The least wall-clock time of several runs, each on something freshly prepared, and the last result."""
    times = []
    for _ in range(runs):
        prepared = prepare()
        start = time.perf_counter()
        result = work(prepared)
        times.append(time.perf_counter() - start)
    return min(times), result


def agree(ours: Any, theirs: Any, tolerance: float = 1e-9) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


def audits(shape: str, seed: int) -> Iterator[Row]:
    made = model(shape, 40, 120, seed)
    ours, (evaluation, audit) = timed(
        lambda case: (cascade.evaluate(case), cascade.audit(case, draws=0)),
        lambda: cascade.parse(made.text()),
        15,
    )
    found = (
        [step.ratios[0].log10 for step in evaluation.steps],
        [each.belief.ratios[0].log10 for each in audit.without],
        [each.slope for each in audit.inputs[1:]],
    )
    for peer, work, runs, tolerance in (
        ("tuned", peers.audit_tuned, 15, 1e-9),
        ("ordinary", peers.audit_ordinary, 1, 1e-4),
    ):
        network = made.network(with_reports=peer == "ordinary")
        theirs, expected = timed(lambda _, work=work, network=network: work(made, network), runs=runs)
        agree(np.concatenate(found), np.concatenate(expected), tolerance)
        yield Row(f"Evaluate and audit, {shape}", ours, f"pyAgrum, {peer}", theirs)


def draws(shape: str, seed: int) -> Iterator[Row]:
    """Our time is the whole audit, of which the draws are only part."""
    made = model(shape, 40, 120, seed)
    ours, audit = timed(cascade.audit, lambda: cascade.parse(made.text(uncertain=True)))
    theirs, expected = timed(
        lambda _: peers.interval(made, made.network(with_reports=False), DRAWS_FOR_THE_PEER), runs=1
    )
    agree(audit.uncertainty.ratios[0], expected, 12 * audit.uncertainty.interval_error)
    yield Row(
        f"Audit with {DRAWS:,} draws, {shape}", ours, "pyAgrum, tuned", theirs * DRAWS / DRAWS_FOR_THE_PEER
    )


def rows(shape: str, seed: int) -> Iterator[Row]:
    made = model(shape, 8, 20, seed)
    answers = np.random.default_rng(seed).integers(2, size=(ROWS, 20))
    frame = polars.DataFrame(answers.astype(bool), schema=[report.name for report in made.reports])
    ours, result = timed(
        lambda case: cascade.batch(case, frame), lambda: cascade.parse(made.text(asked=True))
    )
    for peer, work in (("tuned", peers.rows_tuned), ("ordinary", peers.rows_ordinary)):
        network = made.network(with_reports=peer == "ordinary")
        theirs, expected = timed(
            lambda _, work=work, network=network: work(made, network, answers[:ROWS_FOR_THE_PEER]), runs=1
        )
        agree(result["log10_ratio_other"][:ROWS_FOR_THE_PEER], expected)
        yield Row(f"{ROWS:,} rows, {shape}", ours, f"pyAgrum, {peer}", theirs * ROWS / ROWS_FOR_THE_PEER)


def witnesses(seed: int) -> Iterator[Row]:
    made = model("star", 1, 10_000, seed)
    text, program = made.text(), peers.problog_program(made)
    ours, evaluation = timed(lambda _: cascade.evaluate(cascade.parse(text)), gc.collect, runs=3)
    theirs, expected = timed(lambda _: peers.problog_ratio(program), runs=1)
    agree(evaluation.ratios[0].log10, expected, 1e-7)
    yield Row("10,000 witnesses, parsing included", ours, "ProbLog", theirs)


def shared(seed: int) -> Iterator[Row]:
    """Both sides give Λ after every report. The peer would underflow on the largest, which has none."""
    for work, made in (
        ("29 witnesses who share six rates", shared_rates(8, 29, 3, seed, hit_rates_too=True)),
        ("20 rates, each shared by four", shared_rates(6, 80, 20, seed, hit_rates_too=False)),
    ):
        ours, evaluation = timed(cascade.evaluate, lambda made=made: cascade.parse(made.text()))
        theirs, expected = timed(lambda _, made=made: peers.steps_with_shared_rates(made), runs=3)
        agree([step.ratios[0].log10 for step in evaluation.steps], expected, math.log10(1.005))
        yield Row(f"Evaluate {work}", ours, "pyAgrum, with Gauss nodes", theirs)
    crowd = shared_rates(1, 1000, 1, seed, hit_rates_too=False).text()
    yield Row(
        "Evaluate 1,000 witnesses who share one rate",
        timed(cascade.evaluate, lambda: cascade.parse(crowd))[0],
    )


def causes(seed: int) -> Iterator[Row]:
    """20 diseases and 100 findings, of which 15 are present and the rest absent."""
    for each in (range(3, 6), range(3, 9), range(8, 13)):
        made = differential(20, 100, 15, each, seed)
        work = f"Evaluate a differential, {each[0]} to {each[-1]} causes to a finding"
        ours, evaluation = timed(cascade.evaluate, lambda made=made: cascade.parse(made.text()), 3)
        steps = [step.ratios[0].log10 for step in evaluation.steps]
        for peer, last_only in (("tuned", False), ("tuned, the last step only", True)):
            theirs, expected = timed(
                partial(peers.differential_steps, made), lambda last_only=last_only: last_only, 3
            )
            agree(steps[-len(expected) :], expected)
            yield Row(work, ours, f"pyAgrum, {peer}", theirs)
    many = differential(200, 1, 1, range(200, 201), seed).text()
    yield Row("Evaluate 200 causes of one event", timed(cascade.evaluate, lambda: cascade.parse(many))[0])


def changes(seed: int) -> Iterator[Row]:
    """Each run changes another input of a case that has answered once."""
    for work, text in (
        ("1,000 witnesses", model("star", 1, 1000, seed).text()),
        ("1,000 witnesses who share one rate", shared_rates(1, 1000, 1, seed, hit_rates_too=False).text()),
    ):
        case, settings = cascade.parse(text), ({f"hit rate of w{index}": 0.5} for index in range(1000))
        cascade.query(case, settings=next(settings))
        ours, found = timed(lambda each, case=case: cascade.query(case, settings=each), settings.__next__)
        expected = cascade.evaluate(cascade.parse(text, settings={"hit rate of w5": 0.5}))
        agree(found.ratios[0].log10, expected.ratios[0].log10)
        yield Row(f"Change one input of {work}", ours)


def queries(name: str, folder: Path, scratch: Path, seed: int) -> Iterator[Row]:
    """Eight leaves are observed, in states drawn from the network."""
    (path,) = folder.glob(f"{name}.bif*")
    plain, target = scratch / f"{name}.bif", NETWORKS[name]
    plain.write_bytes(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
    subprocess.run(
        [*CASCADE, "import", plain, "--compare", target, "-o", plain.with_suffix(".casc")],
        check=True,
        capture_output=True,
    )
    case, network, draw = (
        cascade.load(plain.with_suffix(".casc")),
        gum.loadBN(str(plain)),
        random.Random(seed),
    )
    claims = {event.name: case.variables[event.variable].claims for event in case.events}
    leaves = sorted(each for each in network.names() if not network.children(each) and each != target)
    gum.initRandom(seed)
    sampler = gum.BNDatabaseGenerator(network)
    sampler.drawSamples(QUERIES)
    order = sampler.varOrderNames()
    engine = gum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    engine.addTarget(target)

    def ask(evidence: dict[str, int]) -> list[float]:
        if set(evidence) == {network.variable(node).name() for node in engine.hardEvidenceNodes()}:
            engine.updateEvidence(evidence)
        else:
            engine.setEvidence(evidence)
        engine.makeInference()
        return engine.posterior(target).tolist()

    same = draw.sample(leaves, 8)
    for kind, choose in (("the same events", lambda: same), ("other events", lambda: draw.sample(leaves, 8))):
        # Each run has its own queries, or a plan kept from the run before would answer them.
        runs = [
            [{leaf: sampler.samplesAt(row, order.index(leaf)) for leaf in choose()} for row in range(QUERIES)]
            for _ in range(3)
        ]
        worded = ([[claims[leaf][state] for leaf, state in each.items()] for each in asked] for asked in runs)
        ours, found = timed(
            lambda run: [cascade.query(case, *each).posterior for each in run], worded.__next__, len(runs)
        )
        theirs, expected = timed(lambda run: list(map(ask, run)), iter(runs).__next__, len(runs))
        agree(
            [list(each.values()) for each in found], expected, 1e-4
        )  # pyAgrum reads BIF in single precision
        yield Row(f"One more query on {name}, {kind}", ours / QUERIES, "pyAgrum, tuned", theirs / QUERIES)


# The settings that Cascade's command gives its own process.
QUICK_START = """
import atexit, gc, os
gc.set_threshold(200_000)
atexit.register(gc.freeze)
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "16"
"""
PEER_SCRIPT = """
import pyagrum as gum
network = gum.fastBN("h->e0;" + ";".join(f"e0->{{name}}" for name, *_ in {reports}))
for name, first, second in [("e0", *{chances}), *{reports}]:
    network.cpt(name).fillWith([first, 1 - first, second, 1 - second])
network.cpt("h").fillWith([0.5, 0.5])
print(gum.getPosterior(network, target="h", evs={evidence})[0])
"""


def processes(scratch: Path, seed: int) -> Iterator[Row]:
    # As pip does for the peer; an editable install may have no bytecode.
    compileall.compile_dir(Path(cascade.__file__).parent, quiet=1)
    made = model("star", 1, 4, seed)
    (scratch / "four.casc").write_text(made.text())
    (scratch / "forty.casc").write_text(model("tree", 40, 120, seed).text(uncertain=True))
    script = PEER_SCRIPT.format(
        reports=[(each.name, each.hit, each.false_alarm) for each in made.reports],
        chances=made.events[0].chances,
        evidence={each.name: int(not each.says_yes) for each in made.reports},
    )

    def process(*command: Any, runs: int) -> tuple[float, str]:
        return timed(
            lambda _: subprocess.run(command, check=True, capture_output=True, text=True).stdout, runs=runs
        )

    ours, _ = process(*CASCADE, "eval", scratch / "four.casc", runs=15)
    theirs, printed = process(sys.executable, "-c", script, runs=15)
    agree(cascade.evaluate(cascade.load(scratch / "four.casc")).posterior["h"], float(printed))
    work = "`cascade eval`, whole process, four witnesses"
    yield Row(work, ours, "a pyAgrum script", theirs)
    yield Row(
        work,
        ours,
        "the same, started as Cascade is",
        process(sys.executable, "-c", QUICK_START + script, runs=15)[0],
    )
    (scratch / "crowd.casc").write_text(model("star", 1, 10_000, seed).text())
    yield Row(
        "`cascade eval`, whole process, 10,000 witnesses",
        process(*CASCADE, "eval", scratch / "crowd.casc", runs=3)[0],
    )
    for name, path in (
        ("`eyewitness.casc`", Path(__file__).parent.parent / "scenarios" / "eyewitness.casc"),
        ("40 events, all uncertain", scratch / "forty.casc"),
        ("10,000 witnesses", scratch / "crowd.casc"),
    ):
        yield Row(
            f"`cascade render`, whole process, {name}",
            process(*CASCADE, "render", path, "-o", scratch / "r.html", runs=3)[0],
        )


def _duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{round(value, 1 - math.floor(math.log10(value))):g} {unit}"


def _decimals(ratio: float) -> int:
    return 2 if ratio < 0.1 else 1 if ratio < 20 else 0


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--networks", type=Path)
    parser.add_argument(
        "--only",
        choices=(
            "audits",
            "draws",
            "rows",
            "witnesses",
            "shared",
            "causes",
            "changes",
            "queries",
            "processes",
        ),
    )
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    seed = options.seed

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pyagrum", "problog"))
    print(f"Python {platform.python_version()}, {libraries}, seed {seed}\n")
    print("| Work | Cascade | Peer | Its time | Ratio |\n| --- | ---: | --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        parts = [(part, (shape, seed)) for part in (audits, draws, rows) for shape in SHAPES]
        parts += [(part, (seed,)) for part in (witnesses, shared, causes, changes)]
        parts += [
            (queries, (name, options.networks, Path(scratch), seed)) for name in NETWORKS if options.networks
        ]
        parts.append((processes, (Path(scratch), seed)))
        for part, arguments in parts:
            for work, ours, peer, theirs in part(*arguments) if options.only in (None, part.__name__) else ():
                compared = (
                    f"{_duration(theirs)} | {theirs / ours:,.{_decimals(theirs / ours)}f}×"
                    if theirs
                    else " | "
                )
                print(f"| {work} | {_duration(ours)} | {peer} | {compared} |", flush=True)


if __name__ == "__main__":
    main()
