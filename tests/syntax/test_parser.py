import datetime
import re
from fractions import Fraction

import pytest
from cascade.grammar import generate
from lark import Lark

import cascade
from cascade.files.disk import read_file
from cascade.syntax.parse_tables import PATTERNS, STATES
from cascade.syntax.parser import lexed_lines
from small_cases import BASE, HYPOTHESES, assert_marked, diagnostics, event, ratio, witness

REPORTED = BASE + "report alice says x\n"
RESERVED = "not and or is says answers rest of in to as about against basis counts odds ratio correct sensitivity specificity"  # noqa: E501


@pytest.mark.parametrize(
    "text",
    [
        REPORTED.upper(),
        REPORTED.replace("alice says x", "ALICE Says X"),
        REPORTED.replace("\n", "\r\n"),
        REPORTED.replace("\n", "\r"),
        REPORTED.replace("  ", ""),
        REPORTED.replace(" ", "\t"),
        REPORTED.replace(" ", "\u00a0"),
        REPORTED.replace("\n", ' # a remark, "with a quote,\n\n'),
        REPORTED.replace(",", ", # goes on\n\n"),
        REPORTED.replace(",", "\n"),
        "\ufeff" + REPORTED.strip(),
        "report alice says x\n" + BASE,
    ],
)
def test_layout_changes_nothing(text):
    assert ratio(text) == Fraction(37, 13)


@pytest.mark.parametrize(
    "name",
    "证人 Müller свидетель साक्षी d-dimer _x source report normal positive given event case hit miss notary "  # noqa: SIM905
    "in-law otherwise probability prior known either million e5 circular infinity not-so false ci".split(),
)
def test_any_other_word_is_a_name(name):
    rows = "source bob\n given {0}: hit rate 0.9, false alarm rate 0.1\n otherwise: correct 0.9 either way\n"
    as_event = HYPOTHESES + event(name=name) + rows.format(name) + f"report bob says {name}"
    as_source = HYPOTHESES + event() + witness(name)
    as_parameter = (
        HYPOTHESES
        + event(name, f"1 - {name}")
        + witness("bob", hit=f"{name} + 0.1")
        + f"parameter {name} = 0.8"
    )
    as_state = (
        HYPOTHESES + event(f"{name} 0.8, z rest", f"z 0.8, {name} rest") + witness("bob", f"x is {name}")
    )
    assert [ratio(text) for text in (as_event, as_source, as_parameter, as_state)] == [Fraction(37, 13)] * 4


@pytest.mark.parametrize("word", RESERVED.split())
def test_reserved_words(word):
    assert_marked(f"{HYPOTHESES}event ▸{word}\n  probability 0.5", "error", "reserved word")


def test_accents_may_be_typed_either_way():
    assert ratio(BASE.replace("alice", "Mu\u0308ller") + "report MÜLLER says x") == Fraction(37, 13)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('"a # b,"', "a # b,"),
        ("“curly”", "curly"),
        ('"he said “no”"', "he said “no”"),
        ('"""two\n    "lines" here"""', 'two\n"lines" here'),
        (r'"Smith, J. & 50%_<b> $5 \input{x}"', r"Smith, J. & 50%_<b> $5 \input{x}"),
    ],
)
def test_text(written, text):
    assert cascade.parse(f"case {written}\n{HYPOTHESES}").title == text


def test_case_details():
    details = cascade.parse(
        'case "T"\n reference "R"\n author "A"\n qualifications "Q"\n for "F"\n question "?"\n background "B"\n'
        ' assume "1"\n assume "2"\n not considered "3"\n date 2026-03-14\n scale clinical\n' + HYPOTHESES
    ).details
    day = datetime.date(2026, 3, 14)
    assert details[:11] == ("T", "R", "A", "Q", "F", "?", "B", ("1", "2"), ("3",), day, "clinical")


def test_a_basis_belongs_to_one_line():
    case = cascade.parse(HYPOTHESES + event('0.8 basis "first"', '0.2\n  basis "second"') + witness("bob"))
    assert [number.basis for number in case.numbers] == ["first", "second", "", ""]


def test_dates_never_reorder():
    case = cascade.parse(REPORTED + "date 2026-05-01\nobserved x as later\ndate 2020-01-01")
    assert [(item.label, item.date.year) for item in case.evidence] == [
        ("alice says x", 2026),
        ("later", 2020),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("▸sorce bob\n hit rate 0.9\n false alarm rate 0.1\nreport bob says x", "did you mean 'source'"),
        ("source bob\n ▸hit rat 0.9\n false alarm rate 0.1\nreport bob says x", "did you mean 'hit rate'"),
        ("event y\n given x ▸0.2\n otherwise: 0.1\nobserved y", "write: given x: 0.2"),
        ("event my ▸event\n probability 0.1\nobserved my", "a name is one word"),
        ('event y ▸"open\n probability 0.1\nobserved y', "never closed"),
        ("event y ▸'single'\n probability 0.1", "double quotes"),
        ("source bob\n hit rate 0.9 ▸false alarm rate 0.1", "a comma is missing"),
        ("source bob\n hit rate 0.9▸,\nreport bob says x", "ends in a comma"),
        ("source bob\n correct 80%▸", "expected 'either way'"),
        ("source bob\n ▸accuracy 90%\nreport bob says x", "overall accuracy is not enough"),
        ("source bob\n given x: ▸accuracy 90%\n otherwise: accuracy 80%", "overall accuracy is not enough"),
        ("report alice says x ▸and guilty", "holds one claim"),
        ("finding f\n measured 3\n otherwise: normal(3▸, 2)", "normal(mean 8, sd 2)"),
        ("report alice says x\n date ▸14/03/2026", "year-month-day"),
        ("report alice says x\n date ▸2026-02-30", "not a date"),
        ("▸prior 0.5", "'prior' belongs under 'hypothesis', not 'source'"),
        ("event y\n probability 0.5\n ▸probability 0.3", "given twice"),
        ('event y\n ▸basis "b"\n probability 0.5', "no numbers to stand for"),
        ('event y\n probability 0.5 basis "a"\n ▸basis "b"', "already has a basis"),
        ('case "a"\n▸case "b"', "two 'case' lines"),
        ("case\n scale ▸richter", "enfsi, clinical or none"),
        ("# nothing ▸\u202e here", "invisible character U+202E"),
        ("event ▸a€\n probability 0.1", "cannot be a name"),
    ],
)
def test_one_mistake_draws_one_error(text, words):
    assert_marked(BASE + text, "error", words)


@pytest.mark.parametrize(
    "line", ["parameter k = " + "(" * 3000 + "1" + ")" * 3000, "parameter k = 1" + "+1" * 3000]
)
def test_deep_nesting_is_an_error_not_a_crash(line):
    assert "nested more than" in diagnostics(BASE + line)[0].message


def test_a_message_shows_the_line_with_a_caret():
    (error,) = diagnostics(HYPOTHESES + event(name="证据") + "report 证人 says 证据")
    assert str(error).split("\n") == [
        "case.casc:6:8: error: there is no source named '证人'",
        "    6 | report 证人 says 证据",
        "      |        ^^^^",
        "  hint: declare it with a line that starts 'source 证人'",
    ]


def test_no_word_could_be_two_terminals_in_one_place():
    """The scanner would pick one of them, and refuse the lines that need the other."""
    keywords = {
        name: pattern for name, pattern in PATTERNS.items() if "(?i:" in pattern and name != "NUMERAL"
    }
    words = {word for pattern in keywords.values() for word in re.findall(r"(?<!\\)[a-z]{2,}", pattern)}
    matched = {word: {name for name in keywords if re.fullmatch(keywords[name], word)} for word in words}
    assert "BELOW" in matched["below"]
    assert not {
        word
        for state in STATES
        for word, names in matched.items()
        if len(names.intersection(state.expected)) > 1
    }


def test_the_tables_are_those_of_the_grammar():
    stored = (generate.FOLDER / "casc.json").read_text(encoding="utf-8")
    assert stored.splitlines() == generate.generated().splitlines(), "run: python grammar/generate.py"


def test_lines_have_the_tokens_that_larks_own_parser_finds():
    lark = Lark((generate.FOLDER / "casc.lark").read_text(encoding="utf-8"), parser="lalr", start="line")
    scenarios = sorted(generate.FOLDER.parent.glob("scenarios/*.casc"))
    assert scenarios
    for path in scenarios:
        for line, tokens in lexed_lines(read_file(path)):
            expected = lark.parse_interactive(line.text).exhaust_lexer()
            assert [(each.type, each.text) for each in tokens] == [(each.type, each) for each in expected]


def test_a_standard_on_a_state_may_be_below():
    case = cascade.parse(
        'compare t\nevent t\n probability ill 0.1, well rest\nstandard "s": t is ill below 2%\n'
    )
    assert not case.standards[0].is_above
