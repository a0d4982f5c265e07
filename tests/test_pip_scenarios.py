"""The figures of Kaplan and Newman (1963), from the packaged scenarios."""

import math
from fractions import Fraction
from importlib.resources import files

import pytest

import cascade
from command_line import run, strict_json

SCENARIOS = files("cascade.scenarios")

# Table I: CEP, the position in miles, and P(D|H) for military, industrial and civilian.
TABLE_I = [
    (10, (31, 66), (0.70, 0.01, 0.01)),
    (10, (55, 61), (0.01, 0.20, 0.01)),
    (10, (43, 34), (0.01, 0.01, 0.85)),
    (15, (31, 51), (0.75, 0.01, 0.45)),
    (15, (77, 62), (0.01, 0.85, 0.01)),
    (15, (38, 31), (0.05, 0.01, 0.82)),
    (20, (21, 64), (0.90, 0.02, 0.16)),
    (20, (55, 47), (0.22, 0.50, 0.65)),
    (20, (49, 31), (0.09, 0.11, 0.81)),
]


@pytest.mark.parametrize(("cep", "position", "printed"), TABLE_I)
def test_the_fitted_targets_give_table_one(cep, position, printed):
    text = (SCENARIOS / "pip-three-strategies.casc").read_text(encoding="utf-8")
    opening, _, bursts = text.partition("finding burst_1\n")
    rows = "\n".join(bursts.splitlines()[1:4])
    one_burst = f"{opening}finding burst\n measured {position}\n{rows}"
    evaluation = cascade.evaluate(cascade.parse(one_burst.replace('" = 20 ', f'" = {cep} ')))
    # The chance of landing this far off or farther is the density over its peak.
    peak = math.log(2) / (math.pi * cep**2)
    chances = [min(0.99, max(0.01, 10**log10 / peak)) for log10 in evaluation.log10_likelihoods]
    assert chances == pytest.approx(printed, abs=0.025)


def test_halving_the_cep_makes_the_evidence_four_times_as_heavy():
    path = SCENARIOS / "pip-three-strategies.casc"
    wide, narrow = (
        strict_json(run("eval", path, "--json", "--set", f"cep={cep}").stdout)["ratios"] for cep in (20, 10)
    )
    assert [each["log10"] for each in narrow] == pytest.approx([4 * each["log10"] for each in wide])


@pytest.mark.parametrize("ratio", ["1.05", "1.5", "2", "3"])
def test_a_constant_ratio_follows_its_closed_form(ratio):
    result = run("eval", SCENARIOS / "pip-constant-ratio.casc", "--json", "--set", f"weight={ratio}")
    found = [step["posterior"]["military"] for step in strict_json(result.stdout)["steps"]]
    powers = [Fraction(ratio) ** count for count in range(1, 41)]
    assert found == pytest.approx([float(power / (power + 2)) for power in powers], rel=1e-12)
