"""`cascade.query` against enumeration of the same model."""

import pytest

import cascade
from cascade.inference import observing
from oracle import enumeration
from oracle.comparison import assert_belief
from oracle.generator import generate
from small_cases import BASE, HYPOTHESES, event, with_prior, witness


@pytest.fixture(params=["one junction tree", "a plan for each set of events"])
def either_way(request, monkeypatch):
    if request.param != "one junction tree":
        monkeypatch.setattr(observing, "MOST_CELLS_IN_A_TREE", 1)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("seed", range(150))
def test_a_query_equals_the_case_with_those_lines_added(seed):
    model = (
        generate(seed, worlds=40, densities=False, includes=False, sharing="counts")
        if seed % 2
        else generate(seed, includes=False)
    )
    try:
        case = cascade.parse(model.text)
        if seed % 2 or not cascade.evaluate(case).compiled.unknowns:
            assert_belief(model, cascade.query(case).to_dict(), enumeration.solve(model))
        else:
            return  # this oracle holds means
    except cascade.CaseError:
        return
    events = [case.variables[each.variable] for each in case.events if each.variable != case.compared]
    for chosen in (events[:2], events[1:], events[:2]):
        for state in (0, 1):
            claims = [each.claims[state] for each in chosen]
            try:
                written = cascade.evaluate(
                    cascade.parse(model.text + "".join(f"\nobserved {each}" for each in claims))
                )
            except cascade.CaseError:
                with pytest.raises(cascade.CallError, match="impossible"):
                    cascade.query(case, *claims)
                continue
            found = cascade.query(case, *claims)
            assert [each.log10 for each in found.ratios] == pytest.approx(
                [each.log10 for each in written.ratios],
                abs=1e-9 + written.ratios[0].error + found.ratios[0].error,
            )
            assert (found.posterior and dict(found.posterior)) == pytest.approx(
                written.posterior and dict(written.posterior)
            )


COLOUR = HYPOTHESES + (
    "event colour\n given guilty: red 0.5, green 0.3, blue 0.2\n otherwise: red 0.1, green 0.1, blue 0.8\n"
    "event side\n given guilty: left 0.9, right 0.1\n otherwise: left 0.5, right 0.5\n"
)


@pytest.mark.parametrize(
    ("claims", "ratio"),
    [
        (["colour is not blue"], 0.8 / 0.2),
        (["colour is not blue", "Colour is not red"], 0.3 / 0.1),
        (["colour is not blue", "colour is red", "side is not left"], 0.5 / 0.1 * 0.1 / 0.5),
    ],
)
def test_a_state_can_be_denied(claims, ratio):
    assert cascade.query(cascade.parse(COLOUR), *claims).ratios[0].value == pytest.approx(ratio)


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        (["colour is not bleu"], "did you mean 'colour is not blue'"),
        (["not colour"], "write 'colour is red', 'colour is green' or 'colour is blue'"),
        (["colour is not blue", "colour is blue"], "impossible"),
    ],
)
def test_a_faulty_denial_is_never_turned_round(claims, message):
    with pytest.raises(cascade.CallError, match=message):
        cascade.query(cascade.parse(COLOUR), *claims)


def test_an_open_question_can_be_answered():
    case = cascade.parse(BASE + "ask alice about x")
    assert cascade.query(case, "Alice says x").ratios[0].value == pytest.approx(37 / 13)
    assert cascade.query(case, "alice says not x").ratios[0].value == pytest.approx(13 / 37)


@pytest.mark.usefixtures("either_way")
def test_no_digit_depends_on_an_earlier_query():
    text = HYPOTHESES + "".join(event(0.31 + index / 17, 0.23, f"e{index}") for index in range(9))
    asked = [("e0", "not e5"), ("e5", "e0"), ("e3",), ("not e5", "e0"), ("e0", "not e5", "e8")]
    case = cascade.parse(text)
    for claims in asked * 2:
        assert cascade.query(case, *claims).ratios == cascade.query(cascade.parse(text), *claims).ratios


@pytest.mark.usefixtures("either_way")
def test_nothing_underflows():
    assert cascade.query(cascade.parse(HYPOTHESES + event(0.9, "1e-400")), "x").ratios[
        0
    ].log10 == pytest.approx(399.9542425)


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        (["alice says x"], "neither"),
        (["guilty"], "neither"),
        (["nto x"], "did you mean 'not x'"),
        (["x", "not x"], "contradicts"),
    ],
)
def test_a_claim_that_is_not_open_is_refused(claims, message):
    with pytest.raises(cascade.CallError, match=message):
        cascade.query(cascade.parse(HYPOTHESES + event() + witness("alice")), *claims)


def test_a_prior_that_shares_an_unknown_with_an_unobserved_event_stays_out_of_the_ratio():
    # The mean of u is 1/12, so the odds are 1 to 47, and then 2 to 47.
    text = "parameter u = 0 of 5\n" + with_prior("u / 4") + event(0.8, 0.4) + event("u", 0.1, "unseen")
    found = cascade.query(cascade.parse(text), "x")
    assert (found.ratios[0].value, found.posterior["guilty"]) == pytest.approx((2, 2 / 49))
