"""What a process loads. Each check needs an interpreter of its own."""

import subprocess
import sys

from command_line import saved
from small_cases import BASE


def python(code, *arguments):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, check=True, encoding="utf-8"
    ).stdout


def test_eval_loads_nothing_heavy_that_it_has_no_use_for(tmp_path):
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import cascade.__main__"
    printed = python(code, "eval", "--json", saved(tmp_path, BASE))
    loaded = set(printed.splitlines()[-1].split())
    assert "cascade.inference.evaluation" in loaded
    assert not loaded & {"lark", "numpy.random", "hashlib", "scipy", "sympy", "jinja2", "polars"}


def test_audit_is_the_function_even_after_its_folder_is_loaded():
    assert python("import cascade.audit.run; print(callable(cascade.audit))").strip() == "True"


def test_every_public_name_can_be_imported():
    assert python("from cascade import *; print(Case.__name__, diff.__name__)").split() == ["Case", "diff"]
