"""`cascade simulate` draws from the model, and `batch` reads what it writes."""

import re

import numpy as np
import polars as pl
import pytest
from pytest import approx

import cascade
from cascade.tables.simulation import Simulation
from command_line import run, saved
from oracle.generator import generate
from oracle.measurements import with_totals
from small_cases import HYPOTHESES, event, source, with_prior, witness

MIXED = f"""parameter cep = 20
    hypothesis guilty\n prior 0.2\nhypothesis innocent\n prior 0.5\nhypothesis other\n prior rest
    event dark
    event x\n given guilty: 0.8\n otherwise: 0.2
    {witness("v")}{source("w")}{source("b")}
    source a\n given dark: correct 60% either way\n otherwise: correct 90% either way
    source scale\n given x: "=high" 0.6, "-" rest\n otherwise: "=high" 0.1, "-" rest
    ask a about x\nask a about dark\nask scale\nask b about w says x\nask v about guilty
    finding level\n given x: lognormal(median 9, factor 2)\n otherwise: normal(mean 5, sd 3)
    finding burst\n given innocent: circular(x 10, y 0, cep cep)\n otherwise: circular(x -10, y 5, cep cep)
"""


def simulated(folder, text, *options, count=20_000, name="s.csv"):
    result = run("simulate", saved(folder, text), "-n", count, "-o", folder / name, *options)
    assert result.exit_code == 0, result.output
    return folder / name


def assert_calibrated(chances, was_true):
    """In each tenth, the count that was true is within 4.5 standard deviations of the count expected."""
    bins = (chances * 10).astype(int)
    gaps, variances = np.bincount(bins, was_true - chances), np.bincount(bins, chances * (1 - chances))
    assert (np.abs(gaps) <= 4.5 * np.sqrt(variances) + 1).all(), (gaps, variances)


def test_posteriors_on_simulated_cases_are_calibrated(tmp_path):
    table = simulated(tmp_path, MIXED)
    result = run("batch", tmp_path / "case.casc", table, "-o", tmp_path / "o.csv", "--truth", "truth")
    assert result.exit_code == 0 and "no column" not in result.stdout, result.output
    found = pl.read_csv(tmp_path / "o.csv")
    for name in ("guilty", "innocent", "other"):
        assert found[f"p_{name}"].std() > 0.1
        assert_calibrated(found[f"p_{name}"].to_numpy(), (found["truth"] == name).to_numpy())


@pytest.mark.parametrize("seed", range(40))
def test_random_models_are_calibrated(seed):
    """Every other report becomes a question, and so do the counts and measurements of every other case."""
    text = generate(seed, includes=False, versions=False).text
    whole = cascade.parse(text)
    for index, item in enumerate([each for each in whole.evidence if each.kind == "report"][::2]):
        variable = whole.variables[item.proposition.variable]
        about = f" about {whole.wording(variable.question)}" if variable.question else ""
        text = text.replace(f"\n{item.span.source_line}\n", "\n").removeprefix(f"{item.span.source_line}\n")
        text += f"\nask {variable.source}{about} as q{index}\n"
    if seed % 2:
        text = with_totals(re.sub(r"(?m)^  measured .*\n", "", text))
    case = cascade.parse(text)
    try:
        simulation = Simulation(case)
    except cascade.CaseError as error:
        assert "possible" in str(error)
        return
    table = pl.concat(simulation.batches(4000, seed))
    if table.columns == ["truth"]:  # the model had no reports
        with pytest.raises(cascade.CaseError, match="no column of this table"):
            cascade.batch(case, table, truth="truth")
        return
    found = cascade.batch(case, table, truth="truth")
    found = found.filter(~pl.col("problem").fill_null("").str.contains("both sides of the contrast"))
    assert found["problem"].is_null().all()
    for name in [each.name for each in case.hypotheses if case.priors != "none"]:
        assert_calibrated(
            found[f"p_{name.replace(' ', '_')}"].to_numpy(), (found["truth"] == name).to_numpy()
        )


def test_cases_are_drawn_given_the_files_evidence(tmp_path):
    # After w's yes, guilt is 37/50 and x is 9/10, so a says yes with 0.9 × 0.9 + 0.1 × 0.1.
    found = pl.read_csv(
        simulated(tmp_path, with_prior(0.5) + event() + witness("w") + source("a") + "ask a about x")
    )
    assert ((found["truth"] == "guilty").mean(), (found["a"] == "yes").mean()) == approx(
        (0.74, 0.82), abs=0.012
    )


def test_half_of_the_positions_fall_within_the_cep_that_is_set(tmp_path):
    text = (
        HYPOTHESES
        + "parameter r = 1\nfinding at\n given guilty: circular(x 3, y 4, cep r)\n otherwise: circular(x 3, y 4, cep r)"
    )
    found = pl.read_csv(simulated(tmp_path, text, "--set", "r=20"))
    x, y = np.array([each.strip("()").split(", ") for each in found["at"]], dtype=float).T
    assert ((np.hypot(x - 3, y - 4) < 20).mean(), (found["truth"] == "guilty").mean()) == approx(
        (0.5, 0.5), abs=0.015
    )


def test_the_seed_fixes_the_cases(tmp_path):
    first, again, other = (
        simulated(tmp_path, MIXED, "--seed", seed, "--force", count=20).read_text() for seed in (1, 1, 2)
    )
    assert first == again != other
