import pytest
from click.testing import CliRunner

from cascade.cli.main import cascade


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Calls the command in an empty folder. Any exception but an exit fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(cascade, arguments, catch_exceptions=False)


@pytest.fixture(params=[".bif", ".net", ".xdsl"])
def suffix(request):
    return request.param
