"""Random cases, exported, then answered by pyAgrum and by our own import, against brute-force enumeration."""

import os
from fractions import Fraction

import pyagrum as gum
import pytest

import cascade
from cascade.exchange.exporting import export_case
from cascade.exchange.importing import import_network
from oracle import enumeration
from oracle.comparison import load
from oracle.generator import generate
from oracle.model import ImpossibleBackground, ImpossibleEvidence

SEEDS = range(200 * int(os.environ.get("CASCADE_SEEDS", "1")))


def expected_posterior(answer):
    total = sum(map(Fraction, answer.likelihoods))
    return [
        float(each) for each in answer.posterior or [Fraction(each) / total for each in answer.likelihoods]
    ]


def check(model, folder, suffix, sharing):
    try:
        expected = expected_posterior(enumeration.solve(model))
    except (ImpossibleBackground, ImpossibleEvidence):
        return
    export, path = export_case(load(model, folder), suffix), folder / f"out{suffix}"
    if export.evaluation.compiled.unknowns and not sharing:
        return  # this oracle holds means
    tolerance = 1e-4 if sharing == "others" else 1e-9
    path.write_text(export.text, encoding="utf-8")

    if not export.warnings:
        inference = gum.LazyPropagation(gum.loadBN(str(path)))
        inference.setNumberOfThreads(1)
        inference.setEvidence({node: state for node, state, _ in export.entries})
        found = inference.posterior(export.compared.name).tolist()
        # pyAgrum reads the other two formats in single precision.
        assert found == pytest.approx(
            expected, rel=tolerance if suffix == ".xdsl" else max(tolerance, 1e-5), abs=0
        )

    if 0 in (model.priors or ()):
        return  # an imported case uses `compare`, under which every hypothesis must be possible
    text = import_network(path.read_bytes(), path, export.compared.name).text
    text += "".join(f'observed {node} is "{state}"\n' for node, state, _ in export.entries)
    found = list(cascade.evaluate(cascade.parse(text)).posterior.values())
    assert found == pytest.approx(expected, rel=tolerance, abs=0)


@pytest.mark.parametrize(("sharing", "seeds"), [("", SEEDS), ("counts", SEEDS[::5]), ("others", SEEDS[::25])])
def test_random_cases_keep_their_result(tmp_path, suffix, sharing, seeds):
    for seed in seeds:
        model = generate(seed, worlds=40, densities=False, sharing=sharing) if sharing else generate(seed)
        try:
            check(model, tmp_path, suffix, sharing)
        except BaseException as error:
            error.add_note(f"seed {seed}:\n{model.text}")
            raise
