"""Holds Cascade's results against an oracle's answer."""

import math
from fractions import Fraction
from pathlib import Path
from typing import Any

import sympy

import cascade
from oracle.model import Answer, Model

TOLERANCE = 1e-9


def load(model: Model, folder: Path) -> cascade.Case:
    return cascade.load(model.write(folder)) if model.includes else cascade.parse(model.text)


def log10_ratio(above: Fraction | float, below: Fraction | float) -> float | str | None:
    """As the JSON gives it."""
    if not (above and below):
        return "inf" if above else "-inf" if below else None
    ratio = Fraction(above) / Fraction(below)
    return math.log10(ratio.numerator) - math.log10(ratio.denominator)


def assert_same_log(found: float | str | None, expected: float | str | None) -> None:
    if isinstance(expected, float) and isinstance(found, float):
        assert abs(found - expected) <= TOLERANCE / math.log(10), (found, expected)
    else:
        assert found == expected, (found, expected)


def assert_same_chances(found: dict[str, float], expected: dict[str, Fraction | float]) -> None:
    assert found.keys() == expected.keys(), (found, expected)
    assert all(math.isclose(found[name], expected[name], rel_tol=TOLERANCE) for name in found), (
        found,
        expected,
    )


def assert_belief(model: Model, found: dict[str, Any], answer: Answer, *, exact: bool = False) -> None:
    """`found` is JSON with `ratios` and `posterior`. With `exact`, each finite ratio needs its fraction."""
    first, *others = answer.likelihoods
    assert tuple(ratio["against"] for ratio in found["ratios"]) == model.hypotheses[1:]
    for ratio, other in zip(found["ratios"], others, strict=True):
        assert_same_log(ratio["log10"], log10_ratio(first, other))
        if exact:
            assert ratio["exact"] == (str(first / other) if other else None), (ratio, first, other)
    if answer.posterior is None:
        assert found["posterior"] is None
    else:
        assert_same_chances(found["posterior"], dict(zip(model.hypotheses, answer.posterior, strict=True)))


def assert_events(found: dict[str, Any] | None, answer: Answer) -> None:
    if answer.events is None:
        assert found is None
        return
    assert found is not None and found.keys() == answer.events.keys()
    for name, chances in answer.events.items():
        assert_same_chances(found[name], chances)


def formula_values(derived: dict[str, Any]) -> list[Any]:
    """Each ratio of `cascade derive --json`, worked out as a reader would: by sympy, one step at a time."""
    values = {name: sympy.Rational(symbol["value"]) for name, symbol in derived["symbols"].items()}

    def worked_out(text: str) -> Any:
        value = sympy.sympify(text).xreplace({sympy.Symbol(name): each for name, each in values.items()})
        assert not value.free_symbols, text
        return value if value.is_Atom else value.evalf(30)

    for name, text in derived["definitions"]:
        assert name not in values, name
        values[name] = worked_out(text)
    return [worked_out(ratio["expression"]) for ratio in derived["ratios"]]


def assert_formula(model: Model, derived: dict[str, Any], answer: Answer) -> None:
    first, *others = answer.likelihoods
    for value, other in zip(formula_values(derived), others, strict=True):
        if not other:
            assert value is (sympy.zoo if first else sympy.nan), value
        elif model.has_densities:
            assert math.isclose(value, first / other, rel_tol=TOLERANCE), (value, float(first / other))
        else:
            assert value == sympy.Rational(first / other), (value, first / other)
