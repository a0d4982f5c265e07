"""`cascade study`, on tables small enough to work by hand, and on the simulated example."""

import csv
import itertools
import math
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from pypdf import PdfReader

import cascade
from command_line import run, saved, strict_json

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
EXAMPLE = EXAMPLES / "simulated-responses.csv"
HEADER = "assessor,case,step,kind,truth,a,b\n"
# Through likelihoods the odds on a are 7 and then 49; directly they are 3, and 3 again.
TWO_STEPS = HEADER + (
    "p,1,2,likelihood,a,70%,10%\np,1,1,likelihood,a,0.7,0.1\np,1,1,posterior,a,0.6,0.2\np,1,2,Posterior,A,0.9,0.3\n"
)


def study(folder, text, *options):
    return run("study", saved(folder, text, "table.csv"), "-o", folder / "study.html", *options)


def studied(folder, text, *options):
    result = study(folder, text, "--json", *options)
    assert result.exit_code == 0, result.stderr
    return strict_json(result.stdout)


def single_steps(scores, extra=""):
    """From (assessor, case, kind, posterior on the truth, *groups)."""
    rows = [
        ",".join(map(str, [who, case, 1, kind, "a", p, round(1 - p, 9), *more]))
        for who, case, kind, p, *more in scores
    ]
    return HEADER.replace("\n", f"{extra}\n") + "\n".join(rows)


def test_likelihoods_accumulate_and_posteriors_are_normalised(tmp_path):
    found = studied(tmp_path, TWO_STEPS)
    through = {"runs": 1, "mean": (7 / 8 + 49 / 50) / 2, "correct": 1, "reached": 1, "median_steps": 2}
    assert found["overall"]["likelihood"] == pytest.approx(through)
    direct = {"runs": 1, "mean": 0.75, "correct": 1, "reached": 0, "median_steps": None}
    assert found["overall"]["posterior"] == pytest.approx(direct)
    # The changes are log 3 and 0, against log 7 twice.
    assert found["assessors"][0]["accuracy_ratio"] == pytest.approx(math.log(3) / (2 * math.log(7)))
    assert (found["paired"], found["variance"]) == (None, [])


def test_a_constant_ratio_matches_its_scenario_and_closed_form(tmp_path):
    """Two of the hypotheses are never true."""
    rows = "".join(f"p,1,{step},likelihood,a,0.525,0.5,0.5\n" for step in range(1, 41))
    blocks = studied(tmp_path, HEADER.replace("b\n", "b,c\n") + rows)["blocks"]["likelihood"]
    steps = cascade.evaluate(
        cascade.load(EXAMPLES.parents[1] / "scenarios" / "pip-constant-ratio.casc")
    ).steps
    for posteriors in (
        [1.05**n / (1.05**n + 2) for n in range(1, 41)],
        [s.posterior["military"] for s in steps],
    ):
        assert list(blocks.values()) == pytest.approx(
            [sum(posteriors[n : n + 5]) / 5 for n in range(0, 40, 5)]
        )


def test_a_long_run_can_come_back_from_beyond_a_float(tmp_path):
    values = ["0.01,0.99"] * 200 + ["0.99,0.01"] * 201
    rows = "".join(f"p,1,{step},likelihood,a,{each}\n" for step, each in enumerate(values, 1))
    found = studied(tmp_path, HEADER + rows)
    assert found["overall"]["likelihood"]["median_steps"] == 401
    assert found["blocks"]["likelihood"]["81"] == pytest.approx(0.99)


def test_the_paired_comparison_and_two_way_analysis_by_hand(tmp_path):
    # Each assessor's likelihood easy, likelihood hard, posterior easy and posterior hard.
    people = {"p": (0.9, 0.7, 0.8, 0.6), "q": (0.9, 0.9, 0.8, 0.6), "r": (0.9, 0.5, 0.5, 0.3)}
    cells = [(kind, level) for kind in ("likelihood", "posterior") for level in ("easy", "hard")]
    scores = [
        (who, level, kind, p, level)
        for who, own in people.items()
        for (kind, level), p in zip(cells, own, strict=True)
    ]
    found = studied(tmp_path, single_steps(scores, ",level"), "--group", "level")
    # The differences by kind are 0.1, 0.2 and 0.3; the 97.5% point of t on 2 degrees of freedom is 4.303.
    reach = 4.303 * 0.1 / math.sqrt(3)
    assert found["paired"]["interval"] == pytest.approx([0.2 - reach, 0.2 + reach], abs=1e-4)
    assert found["groups"]["level"]["hard"]["posterior"]["mean"] == pytest.approx(0.5)
    # With two levels F is t², of the differences by level (0.2, 0.1, 0.3) and their contrast (0, −0.2, 0.2).
    kind, level, both = found["variance"][0]["effects"]
    assert [each["f"] for each in (kind, level, both)] == pytest.approx([12, 12, 0], abs=1e-9)
    assert (kind["sum_of_squares"], kind["error_sum_of_squares"]) == pytest.approx((0.12, 0.02))
    assert kind["p"] == pytest.approx(1 - math.sqrt(12 / 14))

    unbalanced = studied(tmp_path, single_steps(scores[:-1], ",level"), "--group", "level")
    assert unbalanced["variance"] == []
    assert "Not every case was judged both ways" in (tmp_path / "study.html").read_text(encoding="utf-8")


def test_assessors_who_answer_alike_have_no_test(tmp_path):
    found = studied(
        tmp_path, single_steps([(w, 1, k, p) for w in "pq" for k, p in (("pip", 0.9), ("non-PIP", 0.6))])
    )
    assert (found["paired"]["interval"], found["variance"][0]["effects"][0]["f"]) == (None, None)


def test_the_example_against_plain_arithmetic():
    found = strict_json(run("study", EXAMPLE, "--json", "--first", "10").stdout)
    weights, on_truth, likelihoods = {}, defaultdict(list), defaultdict(list)
    with EXAMPLE.open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            who, case, kind = key = row["assessor"], row["case"], row["kind"]
            values = {name: float(row[name]) for name in found["hypotheses"]}
            if kind == "likelihood":
                likelihoods[who, case] += values.values()
                values = weights[key] = {
                    name: p * weights.get(key, {}).get(name, 1) for name, p in values.items()
                }
            if who != "reference":
                on_truth[kind].append((int(row["step"]), values[row["truth"]] / sum(values.values())))
    for kind, pairs in on_truth.items():
        assert found["overall"][kind]["mean"] == pytest.approx(statistics.mean(p for _, p in pairs))
    early = [statistics.mean(p for step, p in pairs if step <= 10) for pairs in on_truth.values()]
    assert found["paired"]["difference"] == pytest.approx(early[0] - early[1])
    runs = [key for key in likelihoods if key[0] != "reference"]
    judged = [p for key in runs for p in likelihoods[key]]
    ideal = [p for _, case in runs for p in likelihoods["reference", case]]
    assert found["correlation"] == pytest.approx(statistics.correlation(judged, ideal))
    assert [each["factors"] for each in found["variance"]] == [["kind", "CEP", "truth"]]


def first_page(folder):
    page = (folder / "study.html").read_text(encoding="utf-8")
    return " ".join(re.sub("<[^>]*>", "", page.partition("<body")[2].partition("<svg")[0]).split())


def test_perfect_bayesians_show_no_difference_once_their_priors_are_given(tmp_path):
    # From odds of 1 to 4, likelihood ratios of 2 and then 6 give 1 to 2 and then 3 to 1.
    steps = (
        "1,likelihood,a,0.4,0.2",
        "2,likelihood,a,0.6,0.1",
        "1,posterior,a,0.3,0.6",
        "2,posterior,a,0.75,0.25",
    )
    table = HEADER + "".join(f"{who},1,{step}\n" for who in "pq" for step in steps)
    found = studied(tmp_path, table, "--prior", "A=20%", "--prior", "b=rest")
    assert found["priors"] == {"a": 0.2, "b": 0.8}
    assert found["overall"]["likelihood"]["mean"] == pytest.approx((1 / 3 + 3 / 4) / 2)
    assert (found["paired"]["difference"], found["paired"]["better"]) == (0, 0)
    assert found["assessors"][0]["accuracy_ratio"] == pytest.approx(1)
    assert "a 20% and b 80%" in first_page(tmp_path)

    assumed = study(tmp_path, table)
    assert "The priors are assumed equal, at 1/2 each" in assumed.stdout
    assert "assumed equal, at 1/2 each" in first_page(tmp_path)


def test_a_german_export_gives_the_same_figures(tmp_path):
    text = TWO_STEPS.replace(",", ";").replace(".", ",").replace("\np;", "\nJürgen;")
    (tmp_path / "excel.csv").write_bytes(text.encode("cp1252"))
    found = strict_json(run("study", tmp_path / "excel.csv", "--json").stdout)
    assert found["assessors"][0]["assessor"] == "Jürgen"
    assert found["overall"]["likelihood"]["mean"] == pytest.approx((7 / 8 + 49 / 50) / 2)


def test_an_opinion_is_measured_from_the_prior(tmp_path):
    """The datum is worth 16, and moves the odds from 1 to 4 only as far as evens."""
    table = HEADER + "p,1,1,likelihood,a,0.8,0.05\np,1,1,posterior,a,0.5,0.5\n"
    found = studied(tmp_path, table, "--prior", "a=1/5", "--prior", "b=4/5")
    assert found["assessors"][0]["accuracy_ratio"] == pytest.approx(0.5)


def test_a_bayesian_who_reaches_the_end_of_the_scale_is_not_called_conservative(tmp_path):
    opinions = ["0.9,0.1", f"{81 / 82},{1 / 82}", *["0.99,0.01"] * 8]
    rows = [
        f"p,1,{n},likelihood,a,0.9,0.1\np,1,{n},posterior,a,{each}\n" for n, each in enumerate(opinions, 1)
    ]
    assert studied(tmp_path, HEADER + "".join(rows))["assessors"][0]["accuracy_ratio"] == pytest.approx(1)


def test_a_bayesian_who_is_asked_only_at_the_end_does_no_better_than_the_processor(tmp_path):
    steps = ("1,likelihood,a,0.6,0.2", "2,likelihood,a,0.6,0.2", "2,posterior,a,0.9,0.1")
    found = studied(tmp_path, HEADER + "".join(f"{who},1,{step}\n" for who in "pq" for step in steps))
    assert [each["mean"] for each in found["overall"].values()] == pytest.approx([0.9, 0.9])
    assert found["paired"]["difference"] == 0
    assert "over the steps that have both responses" in first_page(tmp_path)


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("confidence", "0.7,0.2,0.3", "0.6,0.1,0.2"),
        ("x", "0.7,0.2,0.9", "0.6,0.1,0.8"),
        ("x", "0.7,0.3,0.1", "0.6,0.4,0.2"),
    ],
    ids=["by its heading", "as it beats the truth", "as the posteriors are whole without it"],
)
def test_a_doubtful_column_of_fractions_is_not_taken_for_a_hypothesis(tmp_path, heading, first, second):
    table = HEADER.replace("\n", f",{heading}\n") + f"p,1,1,posterior,a,{first}\np,2,1,posterior,b,{second}\n"
    result = study(tmp_path, table)
    assert (result.exit_code, f"unclear what the numbers in '{heading}' are" in result.stderr) == (2, True)


@pytest.mark.parametrize("suffix", [".html", ".tex"])
def test_the_report_holds_nothing_of_what_it_does_not_use(tmp_path, suffix):
    """All the names are invented."""
    lines = ["Secret title", HEADER.strip() + ",email,patient,secret site,secret diary,level,note"]
    for who, case, kind in itertools.product("pq", range(4), ("likelihood", "posterior")):
        private = f"secret-{who}@example.org,Secret {case},secret ward,secret {who}{case}{kind}"
        remark = "secretly tired" if len(lines) == 2 else ""
        lines.append(
            f"{who},{case},1,{kind},a,0.{6 + case},0.2,{private},{('easy', 'hard')[case % 2]},{remark}"
        )
    report = tmp_path / f"study{suffix}"
    result = run("study", saved(tmp_path, "\n".join(lines), "table.csv"), "-o", report)
    assert "Grouped by level." in result.stdout
    assert "'secret diary'" in result.stderr
    assert not re.search(
        "(?i)secret|email|patient", re.sub(r"base64,[^)]*", "", report.read_text(encoding="utf-8"))
    )


def test_the_script_makes_the_example():
    made = subprocess.run(
        [sys.executable, EXAMPLES / "simulate_responses.py"], capture_output=True, text=True
    )
    assert made.stdout == EXAMPLE.read_text(encoding="utf-8")


def test_the_example_says_that_it_is_simulated(tmp_path):
    assert run("study", EXAMPLE, "-o", tmp_path / "study.html").stdout.startswith("Simulated responses")
    page = (tmp_path / "study.html").read_text(encoding="utf-8")
    assert '<p class="notice"><bdi>Simulated responses' in page
    assert page.count("<svg") == 2


def test_every_page_of_the_pdf_says_so_too(tmp_path, lualatex):
    assert run("study", EXAMPLE, "-o", tmp_path / "study.pdf").exit_code == 0
    assert all("Simulated" in page.extract_text() for page in PdfReader(tmp_path / "study.pdf").pages)


def test_names_stay_text(tmp_path):
    awkward = r"<b>$5 \input{x} **C(a)**"
    scores = [
        (who, 1, kind, p, who) for who in (awkward, "证人") for kind, p in (("pip", 0.9), ("posterior", 0.6))
    ]
    table = single_steps(scores, f",{awkward}")
    assert study(tmp_path, table, "--group", awkward).exit_code == 0
    assert r"&lt;b&gt;$5 \input{x} **C(a)**" in (tmp_path / "study.html").read_text(encoding="utf-8")
    assert run("study", tmp_path / "table.csv", "-o", tmp_path / "study.tex").exit_code == 0
    assert r"\input{x}" not in (tmp_path / "study.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "options", "status", "message"),
    [
        ("p,1,1,posterior", "p,#REF!,1,posterior", (), 1, "stands for a missing value"),
        ("kind,", "sort,", (), 1, "no column named kind"),
        ("Posterior", "prior", (), 1, "table.csv:5:7: error: this is not a kind"),
        ("p,1,2,likelihood", "p,1,1,likelihood", (), 1, "already given"),
        ("p,1,2,likelihood", "p,1,4,likelihood", (), 1, "likelihoods lack an earlier step"),
        ("p,1,2,Posterior", "p,1,4,Posterior", (), 0, "steps are missing"),
        (",A,", ",b,", (), 1, "truth changes"),
        ("truth,a", "truth,c", (), 1, "no column is named 'a'"),
        ("0.6,0.2", "0.6,", (), 1, "'b' needs a number"),
        ("0.6,0.2", "-0.6,0.2", (), 1, "'a' needs a number"),
        ("0.6,0.2", "60,0.2", (), 1, "table.csv:4:19: error: this number is above 1"),
        ("70%,10%", "70%,10", ("--hypothesis", "b"), 1, "this number is above 1"),
        ("0.7,0.1", "1.4,0.2", (), 0, ""),
        ("", "", ("--prior", "a=0.3"), 1, "columns for 1 hypothesis"),
        ("", "", ("--prior", "b=0.3"), 2, "no --prior is given for 'a'"),
        ("", "", ("--prior", "a=0.3", "--prior", "b=0.6"), 2, "the priors total 0.9"),
        ("", "", ("--prior", "a=30", "--prior", "b=70"), 2, "between 0 and 1"),
        ("", "", ("--prior", "a=0", "--prior", "b=rest"), 2, "between 0 and 1"),
        ("", "", ("--prior", "a=rest", "--prior", "b=rest"), 2, "only one"),
        ("", "", ("--prior", "a=0.5", "--prior", "A=0.5"), 2, "twice"),
        ("", "", ("--prior", "0.5"), 2, "write a hypothesis and its prior"),
        ("", "", ("--prior", "c=0.5"), 2, "no such column"),
        ("", "", ("--group", "a"), 2, "two uses"),
        ("0.6,0.2", "0,0", (), 1, "every hypothesis 0"),
        (
            "70%,10%\np,1,1,likelihood,a,0.7,0.1",
            "0,1\np,1,1,likelihood,a,1,0",
            (),
            1,
            "ruled out every hypothesis",
        ),
        ("0.6,0.2", "60,20", (), 2, "unclear what the numbers in 'b' are"),
        ("0.6,0.2", "60,20", ("--hypothesis", "b"), 0, ""),
        ("", "", ("--reference", "model"), 2, "no such assessor"),
    ],
)
def test_faults_in_the_table(tmp_path, old, new, options, status, message):
    result = study(tmp_path, TWO_STEPS.replace(old, new), *options)
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr
    assert (tmp_path / "study.html").exists() == (status == 0)
