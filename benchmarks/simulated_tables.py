"""Seeded, simulated tables of any length, for `batch`, `fit`, `learn` and `study`."""

from pathlib import Path

import numpy as np
import polars as pl

import cascade

PATHWAY = Path(__file__).parent.parent / "scenarios" / "embolism-audit.casc"
SEED = 7


def _yes_no(is_yes: np.ndarray) -> np.ndarray:
    return np.where(is_yes, "yes", "no")


def patients(rows: int) -> pl.DataFrame:
    return cascade.simulate(cascade.load(PATHWAY), rows, seed=SEED)


def ratings(rows: int) -> pl.DataFrame:
    """Twelve readers, and the truth."""
    random = np.random.default_rng(SEED)
    truth = random.random(rows) < 0.3
    said = {
        f"reader_{each}": _yes_no(random.random(rows) < np.where(truth, 0.7 + each / 50, 0.2 - each / 100))
        for each in range(12)
    }
    return pl.DataFrame({**said, "truth": _yes_no(truth)})


def unverified_ratings(rows: int) -> pl.DataFrame:
    return ratings(rows).drop("truth")


def studies(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(SEED)
    ill, well = random.integers(20, 400, rows), random.integers(50, 2000, rows)
    hits = random.binomial(ill, 1 / (1 + np.exp(-random.normal(1.5, 0.5, rows))))
    false_alarms = random.binomial(well, 1 / (1 + np.exp(-random.normal(-2, 0.5, rows))))
    return pl.DataFrame({"TP": hits, "FN": ill - hits, "FP": false_alarms, "TN": well - false_alarms})


def past_cases(rows: int) -> pl.DataFrame:
    """Fifteen measurements, fifteen signs, and the diagnosis."""
    random = np.random.default_rng(SEED)
    is_ill = random.random(rows) < 0.35
    tests = {f"lab_{each}": random.lognormal(3 + each / 25 * is_ill, 0.6).round(1) for each in range(15)}
    signs = {f"sign_{each}": _yes_no(random.random(rows) < 0.25 + each / 50 * is_ill) for each in range(15)}
    return pl.DataFrame({**tests, **signs, "diagnosis": np.where(is_ill, "ill", "well")})


def responses(rows: int) -> pl.DataFrame:
    """Each assessor judges twelve cases of ten steps, in two ways."""
    assessor, case, kind, step = np.indices((rows // 240, 12, 2, 10)).reshape(4, -1)
    hypotheses, truth = np.array(["red", "green", "blue"]), case % 3
    judged = np.random.default_rng(SEED).uniform(0.05, 0.6, (3, len(step)))
    judged[truth, np.arange(len(step))] += 0.2
    return pl.DataFrame(
        {
            "assessor": [f"a{each}" for each in assessor],
            "case": [f"c{each}" for each in case],
            "step": step + 1,
            "kind": np.array(["likelihood", "posterior"])[kind],
            "truth": hypotheses[truth],
            **dict(zip(hypotheses.tolist(), judged.round(2), strict=True)),
        }
    )
