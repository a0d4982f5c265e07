"""Figures from the literature."""

from fractions import Fraction as F

import pytest

from small_cases import HYPOTHESES, evaluated, event, ratio, source, with_prior, witness

ELEVEN = witness("a", "x", 0.88, 0.08)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (event(0.9, 0.09) + ELEVEN, F(100, 19)),
        (event(0.9, 0.09) + ELEVEN + witness("b", "x", 0.8, 0.2), F(3970, 487)),
        (event(0.2, 0.02) + ELEVEN, F(5, 2)),
        (event(0.6, 0.15) + witness("a", "x", 1, 0), 4),
        (event(0.6, 0.15) + witness("a", "not x", 1, 0), F(8, 17)),
    ],
)
def test_schum_and_kelly_1973(text, expected):
    assert ratio(HYPOTHESES + text) == expected


@pytest.mark.parametrize(("constant", "data", "expected"), [(1.05, 40, 0.779), (3, 4, 0.976)])
def test_kaplan_and_newman_1963(constant, data, expected):
    text = "".join(f"hypothesis {name}\n prior 1/3\n" for name in "abc")
    text += "".join(f"finding d{i}\n given a: {constant}\n otherwise: 1\n" for i in range(data))
    assert round(evaluated(text).posterior["a"], 3) == expected


@pytest.mark.parametrize(
    ("prior", "hit", "false_alarm", "expected"),
    [(0.15, 0.8, 0.2, F(12, 29)), (0.01, 0.8, 0.1, F(8, 107))],
    ids=["the cab, Tversky and Kahneman", "mammography, Gigerenzer and Hoffrage 1995"],
)
def test_base_rates(prior, hit, false_alarm, expected):
    text = with_prior(prior) + witness("w", "guilty", hit, false_alarm)
    assert evaluated(text).posterior.exact["guilty"] == expected


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ((), 0.0789305),
        (("bruised_a", "bruised_b", "not disease_a", "not disease_b"), 0.7018889),
        (("bruised_a", "bruised_b", "disease_a", "not disease_b"), 0.0458748),
    ],
)
def test_sally_clark_in_fenton_and_neils_network(evidence, expected):
    text = "compare guilty\nevent guilty\n given a or b: 1\n otherwise: 0\nevent a\n probability 0.078341\n"
    text += "event b\n given a: 0.9998538\n otherwise: 0.0006396\n"
    for child in "ab":
        text += f"event bruised_{child}\n given {child}: 0.05\n otherwise: 0.01\n"
        text += f"event disease_{child}\n given {child}: 0.001\n otherwise: 0.05\n"
    text += "".join(f"observed {claim}\n" for claim in evidence)
    assert round(evaluated(text).posterior["guilty"], 7) == expected


def test_the_unanimous_line_up_of_gunn_and_others_2016():
    rows = (
        "given biased: hit rate 0.9, false alarm rate 0.9\n otherwise: hit rate 0.52, false alarm rate 0.133"
    )
    text = with_prior(0.5) + "event biased\n probability 0.01\n"
    text += "".join(f"source w{i}\n {rows}\nreport w{i} says guilty\n" for i in range(10))
    found = [round(step.posterior["guilty"], 6) for step in evaluated(text).steps]
    assert (found[0], found[2], found[9], max(found)) == (0.788297, 0.938383, 0.585137, 0.938383)


@pytest.mark.parametrize(
    ("answer", "power", "expected"), [("same", 1, 375.70), ("unsure", 1, 2.29), ("other", -1, 10.61)]
)
def test_the_fingerprint_examiners_of_ulery_and_others_2011(answer, power, expected):
    text = HYPOTHESES + "source e\n given guilty: same 3703/8189, unsure 3875/8189, other 611/8189\n"
    text += f"otherwise: same 6/4985, unsure 1032/4985, other 3947/4985\nreport e answers {answer}"
    assert round(float(ratio(text) ** power), 2) == expected


def test_asia_of_lauritzen_and_spiegelhalter_1988():
    text = "compare tub\nevent asia\n probability 0.01\nevent smoke\n probability 0.5\n"
    for name, cause, so, not_so in [
        ("tub", "asia", 0.05, 0.01),
        ("lung", "smoke", 0.1, 0.01),
        ("bronc", "smoke", 0.6, 0.3),
        ("either", "tub or lung", 1, 0),
    ]:
        text += f"event {name}\n given {cause}: {so}\n otherwise: {not_so}\n"
    text += "event dysp\n given bronc and either: 0.9\n given bronc and not either: 0.8\n"
    text += "given either and not bronc: 0.7\n otherwise: 0.1\n" + source("xray", 0.98, 0.05)
    events = evaluated(text + "known asia\nobserved dysp").events
    assert [round(events[name]["true"], 5) for name in ("tub", "lung", "bronc")] == [
        0.08775,
        0.09953,
        0.81140,
    ]
