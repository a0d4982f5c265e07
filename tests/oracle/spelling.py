"""The many ways to write one number."""

from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np

from oracle.unknowns import OnAGrid, Polynomial, interval_rule, limits_rule


def decimal(value: Fraction) -> str:
    """Write a value in decimals, or as a fraction if they would not end."""
    if 10**12 % value.denominator:
        return f"{value.numerator}/{value.denominator}"
    return format(Decimal(value.numerator) / Decimal(value.denominator), "f")


class Speller:
    """Draws numbers and spells them, and remembers the parameters that it declared to do so."""

    def __init__(self, random: Random, features: set[str], extremes: float) -> None:
        self.random = random
        self.features = features
        self.extremes = extremes
        self.parameters: dict[str, tuple[str, Fraction]] = {}
        self._probabilities: list[str] = []

    def exact(self, value: Fraction) -> str:
        """Spell a value of 0 or more, without limits."""
        forms = [decimal(value), decimal(value), f"{value.numerator}/{value.denominator}"]
        if 1000 % value.denominator == 0 and value <= 1:
            forms += [f"{decimal(value * 100)}%", f"{value * 1000}e-3"]
            if 0 < value < 1:
                forms += [decimal(value)[1:], decimal(value).replace(".", ",")]
        if 0 < value < 1:
            forms.append(f"{value.numerator} in {value.denominator}")
        return self.random.choice(forms)

    def probability(self) -> tuple[str, Fraction]:
        """Draw a probability in any form, with the value that it is evaluated at."""
        random = self.random
        if random.random() < self.extremes:
            value = Fraction(random.randint(0, 1))
            self.features.add("zero or one")
            return self.exact(value), value
        value = Fraction(random.randint(1, 19), 20)
        form = random.choice(["counts", "limits", "interval", "parameter", "expression", *["plain"] * 7])
        self.features.add(form)
        if form == "counts":
            trials = random.randint(1, 30)
            successes = random.randint(0, trials)
            return f"{successes} of {trials}", Fraction(2 * successes + 1, 2 * trials + 2)
        if form in ("limits", "interval"):
            level = "95% CI " if form == "interval" else ""
            return f"{decimal(value)} ({level}{decimal(value / 2)} to {decimal((1 + value) / 2)})", value
        if form == "plain":
            return self.exact(value), value
        name = self._parameter(value)
        value = self.parameters[name][1]
        if form == "parameter":
            return name, value
        return random.choice(
            [
                (f"1 - {name}", 1 - value),
                (f"{name}^2", value**2),
                (f"{name} / (1 + {name})", value / (1 + value)),
                (f"0.1 + 0.5 * {name}", Fraction(1, 10) + value / 2),
                (f"1 - (1 - {name})^3", 1 - (1 - value) ** 3),
            ]
        )

    def _parameter(self, value: Fraction) -> str:
        if self._probabilities and self.random.random() < 0.5:
            return self.random.choice(self._probabilities)
        name = f"k{len(self.parameters)}"
        limits = f" ({decimal(value / 2)} to {decimal((1 + value) / 2)})"
        text = decimal(value) + limits if self.random.random() < 0.3 else self.exact(value)
        self.parameters[name] = (text, value)
        self._probabilities.append(name)
        return name

    def shares(self, count: int) -> tuple[list[str], list[Fraction]]:
        """Draw `count` probabilities that sum to 1."""
        random = self.random
        least = 0 if random.random() < 2 * self.extremes else 1
        weights = [random.randint(least, 2 + 5 * least) for _ in range(count)]
        weights[random.randrange(count)] += 1
        values = [Fraction(weight, sum(weights)) for weight in weights]
        texts = [self.exact(value) for value in values]
        if random.random() < 0.6:
            self.features.add("rest")
            rest, other = random.sample(range(count), 2)
            texts[rest] = "rest"
            low, high = values[other] / 2, values[other] + values[rest] / 2
            if low and values[rest] and random.random() < 0.3:
                texts[other] = f"{_plain(values[other])} ({_plain(low)} to {_plain(high)})"
        return texts, values

    def row(self, states: tuple[str, ...], shuffled: bool) -> tuple[str, tuple[Fraction, ...]]:
        """Draw a row over named states."""
        random = self.random
        opening = ""
        if random.random() < 0.2:
            self.features.add("dirichlet")
            counts = [random.randint(1, 9), *(random.randint(0, 9) for _ in states[1:])]
            opening, texts = "counts ", [str(count) for count in counts]
            values = [Fraction(2 * count + 1, 2 * sum(counts) + len(counts)) for count in counts]
        else:
            texts, values = self.shares(len(states))
        cells = [f"{quoted(state)} {text}" for state, text in zip(states, texts, strict=True)]
        if shuffled:
            random.shuffle(cells)
        return opening + random.choice([", ", ", ", ",\n      "]).join(cells), tuple(values)


class SharingSpeller(Speller):
    """Its uncertain probabilities keep their uncertainty as values. The `kind` is "counts" or "others"."""

    def __init__(self, random: Random, features: set[str], extremes: float, kind: str) -> None:
        super().__init__(random, features, extremes)
        self.kind, self._written_in_place = kind, 0
        if kind == "counts":
            for name in ("u0", "u1", "u2")[: random.randint(1, 3)]:
                self.parameters[name] = self._counts(name)
            return
        (first, xs, across), (second, ys, up) = self._spread(), self._spread()
        weights = np.outer(across, up)
        self.parameters = {
            "u0": (first, OnAGrid(xs[:, None], weights)),
            "u1": (second, OnAGrid(ys[None], weights)),
        }

    def _counts(self, name: str) -> tuple[str, Polynomial]:
        trials = self.random.randint(1, 30)
        seen = self.random.choice([0, trials, *[self.random.randint(0, trials)] * 3])
        return f"{seen} of {trials}", Polynomial.of_counts(name, seen, trials)

    def _spread(self) -> tuple[str, np.ndarray, np.ndarray]:
        value = Fraction(self.random.randint(4, 16), 20)
        reach = min(value, 1 - value)
        numbers = value, value - reach * Fraction(3, 5), value + reach * Fraction(4, 5)
        level, rule = self.random.choice([("", limits_rule), ("95% CI ", interval_rule)])
        estimate, low, high = map(decimal, numbers)
        return f"{estimate} ({level}{low} to {high})", *rule(*map(float, numbers))

    def probability(self):
        random = self.random
        if random.random() < 0.45:
            value = (
                Fraction(random.randint(0, 1))
                if random.random() < self.extremes
                else Fraction(random.randint(1, 19), 20)
            )
            return self.exact(value), value
        if self.kind == "counts" and self._written_in_place < 2 and random.random() < 0.3:
            self._written_in_place += 1
            return self._counts(f"in place {self._written_in_place}")
        (a, (_, x)), (b, (_, y)) = random.choices(list(self.parameters.items()), k=2)
        forms = [
            *[(a, x)] * 4,
            (f"1 - {a}", 1 - x),
            (f"{a}^2", x**2),
            (f"{a} * {b}", x * y),
            (f"{a} + (1 - {a}) * {b} / 2", x + (1 - x) * y / 2),
        ]
        if self.kind == "others":
            forms += [(f"{a} / (1 + {b})", x / (1 + y))] * 2
        return random.choice(forms)

    def shares(self, count: int):
        if self.random.random() < 0.6:
            return super().shares(count)
        name, (_, value) = self.random.choice(list(self.parameters.items()))
        parts = [value / count] * (count - 1)
        return [*[f"{name} / {count}"] * (count - 1), "rest"], [*parts, 1 - sum(parts)]


def quoted(state: str) -> str:
    return state if state.isidentifier() else f'"{state}"'


def _plain(value: Fraction) -> str:
    # Limits go on plain numbers, which "n in m" always is.
    return f"{value.numerator} in {value.denominator}"
