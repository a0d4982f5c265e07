"""Random findings: their detail lines, and each row's likelihood from the textbook formula."""

import math
from fractions import Fraction

from oracle.spelling import Speller


def finding(speller: Speller, rows: int) -> tuple[str, list[str], list[tuple[str, Fraction]]]:
    """Draw the kind of a finding, its opening lines, and the text and likelihood of each row."""
    random = speller.random
    kind = random.choice(["judged", "judged", "laboratory", "measured", "above", "below", "position"])
    if kind == "judged":
        return kind, [], [speller.probability() for _ in range(rows)]
    if kind == "laboratory":
        values = [Fraction(random.choice([1, 1, 3, 40, 2500])) for _ in range(rows)]
        return kind, [], [(speller.exact(value), value) for value in values]
    if kind == "position":
        x, y = random.randint(-5, 20), random.randint(-5, 20)
        return kind, [f"measured ({x}, {y})"], [_circular(speller, x, y) for _ in range(rows)]
    value = random.randint(1, 20)
    opening = f"measured {value}" if kind == "measured" else f"measured {kind} {value}"
    return kind, [opening, 'unit "ng/L"'], [_bell(speller, kind, value) for _ in range(rows)]


def _circular(speller: Speller, x: int, y: int) -> tuple[str, Fraction]:
    a, b, cep = speller.random.randint(-5, 20), speller.random.randint(-5, 20), speller.random.randint(10, 25)
    variance = cep**2 / (2 * math.log(2))
    density = math.exp(-((x - a) ** 2 + (y - b) ** 2) / (2 * variance)) / (2 * math.pi * variance)
    return f"circular(x {a}, y {b}, cep {cep})", Fraction(density)


def _bell(speller: Speller, kind: str, value: int) -> tuple[str, Fraction]:
    random = speller.random
    if random.random() < 0.5:
        mean, sd = random.randint(-3, 20), random.randint(5, 12)
        text, z, width = f"normal(mean {mean}, sd {sd})", (value - mean) / sd, float(sd)
    else:
        median, factor = random.randint(2, 20), random.randint(2, 5)
        text = f"lognormal(median {median}, factor {factor})"
        z, width = math.log(value / median) / math.log(factor), value * math.log(factor)
    if kind == "measured":
        return text, Fraction(math.exp(-z * z / 2) / (width * math.sqrt(2 * math.pi)))
    return text, Fraction(math.erfc((z if kind == "above" else -z) / math.sqrt(2)) / 2)
