"""Results open in the spreadsheet that the table came from."""

import codecs

import pytest

from cascade.tables.io import delimited
from command_line import run, saved
from small_cases import HYPOTHESES, event

# A yes gives 10^0.301…
CASE = HYPOTHESES + event(0.8, 0.4)


def results(folder, content, *options, name="t.csv", output="o.csv"):
    (folder / name).write_bytes(content)
    result = run("batch", saved(folder, CASE), folder / name, "-o", folder / output, *options)
    return result, (folder / output).read_bytes()


@pytest.mark.parametrize(
    ("table", "name", "output", "start"),
    [
        (b"n,x\n1.5,yes\n", "t.csv", "o.csv", b"1.5,yes,0.301"),
        (b"n;x\n1,5;yes\n", "t.csv", "o.csv", b"1,5;yes;0,301"),
        (b"n;x\n1;yes\n", "t.csv", "o.csv", b"1;yes;0,301"),
        (b"n;x\n1.5;yes\n", "t.csv", "o.csv", b"1.5;yes;0.301"),
        (b"n|x\n1|yes\n", "t.txt", "o.csv", b"1|yes|0.301"),
        (b"n;x\n1,5;yes\n", "t.csv", "o.tsv", b"1,5\tyes\t0,301"),
        (b"n\tx\n1,5\tyes\n", "t.tsv", "o.csv", b"1,5;yes;0,301"),
        (b"n\tx\n1.5\tyes\n", "t.tsv", "o.csv", b"1.5,yes,0.301"),
    ],
)
def test_the_separator_and_the_mark_follow_the_table(tmp_path, table, name, output, start):
    assert results(tmp_path, table, name=name, output=output)[1].splitlines()[1].startswith(start)


def test_accents_come_with_a_byte_order_mark_wherever_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 64)
    plain = "n;x\n" + "Smith;yes\n" * 50
    _, without = results(tmp_path, plain.encode())
    result, written = results(tmp_path, f"{plain}Lefèvre;no\n".encode("cp1252"))
    assert without.startswith(b"n;x")
    assert written.startswith(codecs.BOM_UTF8 + without + "Lefèvre;no".encode())
    assert "encoding windows-1252" in result.stdout
