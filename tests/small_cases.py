"""Parts of small cases, and ways to ask about them, for the tests of the language and the analysis."""

from fractions import Fraction

import cascade

HYPOTHESES = "hypothesis guilty\nhypothesis innocent\n"


def event(first: object = 0.8, second: object = 0.2, name: str = "x") -> str:
    return f"event {name}\n  given guilty: {first}\n  given innocent: {second}\n"


def source(name: str, hit: object = 0.9, false_alarm: object = 0.1) -> str:
    return f"source {name}\n  hit rate {hit}, false alarm rate {false_alarm}\n"


def witness(name: str, says: str = "x", hit: object = 0.9, false_alarm: object = 0.1) -> str:
    return source(name, hit, false_alarm) + f"report {name} says {says}\n"


def with_prior(prior: object) -> str:
    return f"hypothesis guilty\n  prior {prior}\nhypothesis innocent\n  prior rest\n"


# One yes from alice gives (0.8 × 0.9 + 0.2 × 0.1)/(0.2 × 0.9 + 0.8 × 0.1) = 37/13.
BASE = HYPOTHESES + event() + source("alice")


def evaluated(text: str) -> cascade.Evaluation:
    return cascade.evaluate(cascade.parse(text))


def ratio(text: str) -> Fraction | None:
    return evaluated(text).ratios[0].exact


def diagnostics(text: str) -> tuple[cascade.Diagnostic, ...]:
    """The errors, from reading or evaluating, or else the warnings."""
    try:
        return evaluated(text).case.warnings
    except cascade.CaseError as error:
        return error.diagnostics


def assert_marked(marked: str, severity: str, *words: str) -> None:
    """There is one diagnostic at each ▸ and no other, and each has its `words` in its message or hint."""
    found = diagnostics(marked.replace("▸", ""))
    places = [
        (number, offset + 1 - line[:offset].count("▸"))
        for number, line in enumerate(marked.split("\n"), 1)
        for offset, character in enumerate(line)
        if character == "▸"
    ]
    shown = "\n".join(map(str, found))
    assert [(each.line, each.column) for each in found] == places, shown
    for each, expected in zip(found, words, strict=True):
        assert each.severity == severity and each.hint, shown
        assert expected in f"{each.message} / {each.hint}", shown
