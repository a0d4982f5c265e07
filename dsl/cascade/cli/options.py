"""The arguments that commands share, and reading the case that they name."""

import sys
from pathlib import Path

import click

from cascade import api
from cascade.cli.console import complain
from cascade.model.build import build_case
from cascade.model.case import Case
from cascade.syntax.files import LARGEST_FILE, decode_file

INPUT = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)

case_argument = click.argument("file", type=INPUT)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def read_case(file: Path, *, quietly: bool = False) -> Case:
    """`-` is standard input. Warnings are printed unless `quietly`."""
    if str(file) == "-":
        case = build_case(decode_file(sys.stdin.buffer.read(LARGEST_FILE + 1), "<stdin>", "<stdin>"), Path())
    else:
        case = api.load(file)
    if not quietly:
        complain(case.warnings)
    return case
