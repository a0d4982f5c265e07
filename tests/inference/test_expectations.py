import pytest

from cascade.inference.expectations import unmet_expectations
from small_cases import evaluated, event, with_prior, witness

# Λ = 37/13 = 2.846…, P(guilty) = 37/154 = 0.2402…, and P(x) = 0.234/0.308 = 0.7597…
CASE = with_prior(0.1) + event() + witness("alice")


@pytest.mark.parametrize(
    ("lines", "is_met"),
    [
        *[(f"expect ratio {text}", True) for text in ("3", "2.8", "2.85", "2,8462", "37/13", "1/0.35")],
        *[
            (f"expect ratio {text}", False)
            for text in ("2", "3.0", "2.84", "2.850", "20/7", "infinity", "undefined")
        ],
        ("expect ratio against innocent 2.85", True),
        ("expect guilty 24%", True),
        ("expect guilty 24.1%", False),
        ("expect guilty 37/154", True),
        ("expect guilty 1 in 4", True),
        ("expect guilty 1 in 5", False),
        ("expect not guilty 0.76", True),
        ("expect x 0.7597", True),
        ("expect not x 0.7597", False),
        ("expect ratio 2.85\nobserved x\nexpect ratio 4.000", True),
        ("expect ratio 4\nobserved x", False),
        ("finding f\n given guilty: 1\n otherwise: 0\nexpect ratio infinity", True),
        ("finding f\n given guilty: 1\n otherwise: 0\nexpect ratio 1e99", False),
    ],
)
def test_an_expectation_is_rounded_to_its_last_digit(lines, is_met):
    assert (unmet_expectations(evaluated(CASE + lines), "error") == []) == is_met
