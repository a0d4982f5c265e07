"""Times each public function on simulated cases of several shapes and sizes, and prints a Markdown table.

python benchmarks/scaling.py [SIZE…]
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cases import model

import cascade

HYPOTHESES = "hypothesis a\n prior 0.1\nhypothesis b\n prior rest\n"
draw = random.Random(3)


def event(name: str, cause: str = "a", chance: str = "0.8") -> str:
    return f"event {name}\n given {cause}: {chance}\n otherwise: 0.3\n"


def rates() -> str:
    return f" hit rate 0.{draw.randint(55, 95)}, false alarm rate 0.{draw.randint(10, 45)}\n"


def witness(index: int, *subjects: str, details: str = "") -> str:
    reports = "".join(f"report w{index} says {draw.choice(('', 'not '))}{subject}\n" for subject in subjects)
    return f"source w{index}\n{details or rates()}{reports}"


def repeated(part: Callable[[int], str], start: str = HYPOTHESES + event("e0")) -> Callable[[int], str]:
    return lambda size: start + "".join(map(part, range(1, size + 1)))


def hearsay(size: int) -> str:
    sources = repeated(lambda i: f"source w{i}\n correct 99.{draw.randint(90, 99)}% either way\n")(size)
    return sources + "report " + "".join(f"w{index} says " for index in range(1, size + 1)) + "e0\n"


def hypotheses(size: int) -> str:
    rows = "".join(f" given h{index}: 0.{draw.randint(10, 90)}\n" for index in range(size))
    return (
        "".join(f"hypothesis h{index}\n prior odds 1\n" for index in range(size))
        + f"event e0\n{rows}"
        + witness(1, "e0")
    )


SHAPES: dict[str, Callable[[int], str]] = {
    "Witnesses to one event": repeated(lambda i: witness(i, "e0")),
    "The same, with stages": repeated(
        lambda i: witness(i, "e0", details=f" stage s\n{rates()} stage t\n{rates()}")
    ),
    "Witnesses to two events each": repeated(
        lambda i: witness(i, "e0", "other"), HYPOTHESES + event("e0") + event("other")
    ),
    "Independent uncertain events": repeated(
        lambda i: event(f"e{i}", "a", "0.7 (0.6 to 0.8)") + witness(i, f"e{i}"), HYPOTHESES
    ),
    "A chain of events": repeated(lambda i: event(f"e{i}", f"e{i - 1}") + witness(i, f"e{i}")),
    "A mesh, all uncertain (reports)": lambda size: model("mesh", size // 3, size, 3).text(uncertain=True),
    "One chain of hearsay": hearsay,
    "Hypotheses": hypotheses,
    "Measurements": repeated(
        lambda i: (
            f"finding f{i}\n measured {draw.randint(0, 9)}\n given a: normal(mean 5, sd 3)\n "
            "otherwise: normal(mean 4, sd 3)\n"
        ),
        HYPOTHESES,
    ),
}


def seconds(text: str, report: Path) -> list[float]:
    """Each function on a case of its own, so that none gains from another's work."""
    times = []
    for work in (cascade.evaluate, cascade.derive, cascade.audit, lambda case: cascade.render(case, report)):
        start = time.perf_counter()
        case = cascade.parse(text)
        parsed = time.perf_counter()
        work(case)
        times.append(time.perf_counter() - parsed)
    return [parsed - start, *times]


def main() -> None:
    sizes = list(map(int, sys.argv[1:])) or [100, 1000]
    print("| Shape | Size | `parse` | `evaluate` | `derive` | `audit` | `render` |\n| --- |" + " ---: |" * 6)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.html"
        for make in SHAPES.values():
            seconds(make(6), report)  # loads the libraries
        for name, make in SHAPES.items():
            for size in sizes:
                print(
                    f"| {name} | {size:,} |",
                    *(f"{each:.3f} |" for each in seconds(make(size), report)),
                    flush=True,
                )


if __name__ == "__main__":
    main()
