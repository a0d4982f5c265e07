"""Invented tables of ratings, and ways to fit them."""

import numpy as np

import cascade
from command_line import run, saved, strict_json

YES_NO_CASE = 'hypothesis ill\nhypothesis well\ninclude "rates.casc"\n'
HITS, FALSE_ALARMS = np.array([0.9, 0.8, 0.7, 0.85]), np.array([0.1, 0.2, 0.05, 0.15])


def fit(folder, text, *options):
    return run("fit", saved(folder, text, "table.csv"), "-o", folder / "rates.casc", *options)


def fitted(folder, text, *options):
    result = fit(folder, text, "--json", *options)
    assert result.exit_code == 0, result.stderr
    return strict_json(result.stdout)


def included(folder, text):
    return cascade.load(saved(folder, text))


def written(folder):
    return (folder / "rates.casc").read_text(encoding="utf-8")


def as_csv(header, rows):
    return "\n".join(",".join(map(str, row)) for row in [header, *rows]) + "\n"


def drawn(items, seed, *, copying=0.0):
    """Rater 1 sometimes copies rater 0. The last column is the truth."""
    generator = np.random.default_rng(seed)
    truth = generator.random((items, 1)) < 0.3
    said = generator.random((items, 4)) < np.where(truth, HITS, FALSE_ALARMS)
    said[:, 1] = np.where(generator.random(items) < copying, said[:, 0], said[:, 1])
    return np.hstack([said, truth]).astype(int)
