"""The analysis of variance, on invented scores, against sums of totals and against statsmodels."""

import itertools
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from command_line import run, saved, strict_json

KINDS = ("likelihood", "posterior")


def latin_square(sizes, *, shifts=None):
    """Table II of Kaplan and Newman (1963), with `sizes` assessors in its rows."""
    generator, order, rows = np.random.default_rng(1), 3 if shifts else len(sizes), []
    for row, size in enumerate(sizes):
        for person in range(size):
            own = generator.normal(0, 0.03)
            for truth, kind in itertools.product(range(order), KINDS):
                level = (truth + (shifts[row] if shifts else row)) % order
                score = 0.7 + own - 0.1 * KINDS.index(kind) - 0.03 * level + 0.01 * level * truth
                score += generator.normal(0, 0.02)
                rows.append((f"s{row}{person}", row, "MICD"[truth], 10 + 5 * level, kind, round(score, 4)))
    return pd.DataFrame(rows, columns=["assessor", "row", "truth", "CEP", "kind", "score"])


def analysed(folder, frame, *groups):
    table = frame.assign(case=frame.truth + frame.CEP.astype(str), step=1)
    hypotheses = sorted({"M", "I", *frame.truth})
    for name in hypotheses:
        table[name] = np.where(frame.truth == name, frame.score, (1 - frame.score) / (len(hypotheses) - 1))
    text = table[["assessor", "case", "step", "kind", "truth", *groups, *hypotheses]].to_csv(index=False)
    options = [word for name in groups for word in ("--group", name)]
    result = run("study", saved(folder, text, "t.csv"), "--json", "-o", folder / "t.html", *options)
    assert result.exit_code == 0, result.stderr
    (variance,) = strict_json(result.stdout)["variance"]
    return {" ".join([*each["factors"], each["part"]]).strip(): each for each in variance["effects"]}


def page(folder):
    return (folder / "t.html").read_text(encoding="utf-8")


def type_vii_by_totals(frame):
    """Each source's sum of squares, and the name of its error, as they are worked on a desk calculator."""

    def among(*columns):
        cells = defaultdict(list)
        for record in frame.to_dict("records"):
            cells[tuple(record[name] for name in columns)].append(record["score"])
        return sum(sum(each) ** 2 / len(each) for each in cells.values()) - frame.score.sum() ** 2 / len(
            frame
        )

    a, b, c, rows, people = map(among, ("truth", "CEP", "kind", "row", "assessor"))
    ab, ac, bc = among("truth", "CEP") - a - b, among("truth", "kind") - a - c, among("CEP", "kind") - b - c
    abc = among("truth", "CEP", "kind") - a - b - c - ab - ac - bc
    abc_between = among("row", "kind") - rows - c
    first = among("assessor", "truth") - people - a - b - (ab - rows)
    second = among("assessor", "kind") - people - c - abc_between
    third = (
        among("assessor", "truth", "kind") - people - a - b - c - (ab - rows) - ac - bc - abc - first - second
    )
    return {
        "CEP truth between": (rows, people - rows),
        "truth": (a, first),
        "CEP": (b, first),
        "CEP truth within": (ab - rows, first),
        "kind": (c, second),
        "kind CEP truth between": (abc_between, second),
        "kind truth": (ac, third),
        "kind CEP": (bc, third),
        "kind CEP truth within": (abc - abc_between, third),
    }


@pytest.mark.parametrize("sizes", [(6, 6, 6), (2, 2, 2, 2)])
def test_a_latin_square_gets_the_type_vii_analysis(tmp_path, sizes):
    frame = latin_square(sizes)
    effects, by_totals = analysed(tmp_path, frame, "CEP"), type_vii_by_totals(frame)
    assert effects.keys() == by_totals.keys()
    for source, (own, error) in by_totals.items():
        found = effects[source]
        f = (own / found["df"]) / (error / found["error_df"])
        assert (found["sum_of_squares"], found["error_sum_of_squares"]) == pytest.approx((own, error))
        assert (found["f"], found["p"]) == pytest.approx((f, stats.f.sf(f, found["df"], found["error_df"])))
    assert "Type VII" in page(tmp_path)
    assert "Houghton Mifflin" in page(tmp_path)


def test_the_degrees_of_freedom_are_those_of_table_v(tmp_path):
    """A column that names the square's rows adds nothing, and must not displace it."""
    effects = analysed(tmp_path, latin_square((6, 6, 6)).iloc[::-1], "row", "CEP")
    assert {source: (each["df"], each["error_df"]) for source, each in effects.items()} == {
        "CEP truth between": (2, 15),
        "kind": (1, 15),
        "kind CEP truth between": (2, 15),
        **dict.fromkeys(("truth", "CEP", "CEP truth within"), (2, 30)),
        **dict.fromkeys(("kind truth", "kind CEP", "kind CEP truth within"), (2, 30)),
    }


def test_unequal_groups_against_a_regression(tmp_path):
    frame = latin_square((6, 3, 4))
    effects = analysed(tmp_path, frame, "CEP")
    cases = frame.groupby(["assessor", "row", "truth", "CEP"], as_index=False).score.mean()
    whole = ols("score ~ assessor + truth + C(CEP) + I((CEP == 15) * (truth == 'I') * 1.0)"
                " + I((CEP == 20) * (truth == 'I') * 1.0)", cases).fit()  # fmt: skip
    additive = anova_lm(ols("score ~ assessor + truth + C(CEP)", cases).fit(), typ=2)
    assert effects["CEP"]["error_df"] == whole.df_resid
    assert effects["CEP"]["f"] == pytest.approx(additive.sum_sq["C(CEP)"] / 2 / whole.mse_resid)
    people = frame.groupby(["row", "assessor"]).score.mean()
    rows = stats.f_oneway(*(people[row] for row in range(3)))
    assert effects["CEP truth between"]["f"] == pytest.approx(rows.statistic)
    assert "The groups differ in size" in page(tmp_path)


def test_crossed_factors_against_statsmodels(tmp_path):
    frame = latin_square((4, 4, 4)).assign(assessor=lambda frame: frame.assessor.str[2:])
    expected = AnovaRM(frame, "score", "assessor", ["kind", "CEP", "truth"]).fit().anova_table
    effects = analysed(tmp_path, frame, "CEP")
    assert len(effects) == len(expected)
    for source, (f, df, error_df, p) in expected.iterrows():
        found = effects[source.replace(":", " ")]
        assert [found[key] for key in ("f", "df", "error_df", "p")] == pytest.approx([f, df, error_df, p])
    assert "Type VII" not in page(tmp_path)


def test_a_group_of_assessors_is_tested_between_them(tmp_path):
    frame = latin_square((3, 4, 5)).query("truth == 'M'")
    effects = analysed(tmp_path, frame, "CEP")
    scores = frame.pivot(index=["CEP", "assessor"], columns="kind", values="score")
    for source, each in {"CEP": scores.sum(axis=1), "kind CEP": scores.likelihood - scores.posterior}.items():
        assert effects[source]["f"] == pytest.approx(stats.f_oneway(each[10], each[15], each[20]).statistic)


def test_assessors_who_each_gave_one_kind_are_two_samples(tmp_path):
    frame = latin_square((5, 5, 5)).query("truth == 'M'")
    frame = frame[(frame.row == 0) == (frame.kind == "posterior")]
    samples = [frame.score[frame.kind == kind] for kind in KINDS]
    assert analysed(tmp_path, frame)["kind"]["p"] == pytest.approx(stats.ttest_ind(*samples).pvalue)


def test_factors_that_always_go_together_are_not_two_effects(tmp_path):
    assert list(analysed(tmp_path, latin_square((5,), shifts=[0]), "CEP")) == ["kind", "CEP", "kind CEP"]
    assert "The analysis leaves out" in page(tmp_path)


def test_part_of_a_square_is_not_called_type_vii(tmp_path):
    effects = analysed(tmp_path, latin_square((4, 4), shifts=[0, 1]), "CEP")
    assert (effects["CEP"]["df"], effects["CEP"]["error_df"]) == (2, 12)
    assert "Type VII" not in page(tmp_path)


def test_a_square_with_one_assessor_in_a_row_has_no_test(tmp_path):
    assert {each["f"] for each in analysed(tmp_path, latin_square((1, 1, 1)), "CEP").values()} == {None}
