"""Writes simulated-responses.csv to standard output: the design of Kaplan and Newman (1963), with no people in it.

The simulated assessors are built to be conservative, so the table shows what `cascade study` reports and is no
evidence about anyone. Only `random.random` is used, whose sequence for a seed is the same in every Python.
"""

import argparse
import csv
import math
import random
import sys
from collections.abc import Iterator
from itertools import product
from statistics import NormalDist

TARGETS = {"military": (27.5, 60), "industrial": (70, 60), "civilian": (41.5, 38.5)}
CEPS = (10, 15, 20)
NOTE = "Simulated responses: no person took part."


def normal(mean: float, sd: float) -> float:
    return NormalDist(mean, sd).inv_cdf(random.random())


def on_the_scale(probability: float) -> float:
    return round(min(0.99, max(0.01, probability)), 2)


def ideal_likelihoods(truth: str, cep: int) -> list[float]:
    """For one burst: the chance of landing as far from each target, or farther."""
    burst = [normal(centre, cep / math.sqrt(2 * math.log(2))) for centre in TARGETS[truth]]
    return [on_the_scale(2 ** -((math.dist(burst, target) / cep) ** 2)) for target in TARGETS.values()]


def judged_likelihoods(ideal: list[list[float]], noise: float) -> Iterator[list[float]]:
    for datum in ideal:
        yield [on_the_scale(1 / (1 + math.exp(-normal(0.7 * math.log(p / (1 - p)), noise)))) for p in datum]


def direct_posteriors(ideal: list[list[float]], noise: float, boldness: float) -> Iterator[list[float]]:
    """Each datum gets only part of its weight, and older ones fade."""
    belief = [0.0] * len(TARGETS)
    for datum in ideal:
        belief = [0.8 * old + boldness * math.log(p) for old, p in zip(belief, datum, strict=True)]
        yield [on_the_scale(0.85 * math.exp(normal(each - max(belief), noise / 5))) for each in belief]


def rows(assessors: int, steps: int) -> Iterator[list[object]]:
    cases = {key: [ideal_likelihoods(*key) for _ in range(steps)] for key in product(TARGETS, CEPS)}
    runs = [("reference", key, "likelihood", ideal) for key, ideal in cases.items()]
    for number in range(assessors):
        name, noise, boldness = (
            f"simulated {number + 1}",
            0.5 + random.random(),
            0.06 + 0.12 * random.random(),
        )
        for position, truth in enumerate(TARGETS):  # the Latin square of the paper's Table II
            key = truth, CEPS[(number + position) % len(CEPS)]
            runs.append((name, key, "likelihood", list(judged_likelihoods(cases[key], noise))))
            runs.append((name, key, "posterior", list(direct_posteriors(cases[key], noise, boldness))))
    for name, (truth, cep), kind, responses in runs:
        for step, values in enumerate(responses, 1):
            yield [name, f"{truth[0].upper()}-{cep}", step, kind, truth, cep, *values, NOTE]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assessors", type=int, default=9)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1963)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["assessor", "case", "step", "kind", "truth", "CEP", *TARGETS, "note"])
    writer.writerows(rows(arguments.assessors, arguments.steps))
