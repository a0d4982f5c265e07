"""Run in the browser's Python during a build: goes through a session, and keeps every module that it used, compiled.

Compiling is most of what an import costs, and only that Python can do it for itself. A fault here stops the build.
"""

import importlib.util
import json
import marshal
import sys
from base64 import b64encode
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any
from zipfile import ZipFile

# An unchecked hash in place of the source's date, which a file in the page does not have.
_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
_NETWORK = b"network n {} variable a { type discrete [2] { y, n }; } probability (a) { table 0.5, 0.5; }"


def compile_without_docstrings() -> None:
    """Those of the algebra are a tenth of the page."""
    usual = SourceFileLoader.source_to_code

    def source_to_code(loader: SourceFileLoader, source: bytes, path: str) -> CodeType:
        if loader.name.partition(".")[0] in ("sympy", "mpmath"):
            return compile(source, path, "exec", dont_inherit=True, optimize=2)
        return usual(loader, source, path)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment, method-assign]


def go_through_a_session(files: list[dict[str, str]]) -> None:
    from cascade.workbench.requests import Bench

    bench = Bench()

    def ask(request: str, /, **arguments: object) -> Any:
        response = json.loads(bench.respond(json.dumps([request, arguments])))
        assert "result" in response, response
        return response["result"]

    trial: dict[str, object] = {"values": {}, "left_out": [], "answers": {}}
    choice = {"version": "", "settings": [], "at": "", "trial": trial}
    for request in ("answer", "figures", "opinion", "levers", "tipping"):
        ask(request, files=files, choice=choice)
    ask("prepare")
    ask("forms", files=files)
    ask("marks", files=files, name=files[0]["name"])
    for suffix in ("docx", "tex", "html"):
        report = ask("report", files=files, choice=choice, sources="relevant", brief=False, suffix=suffix)
    served = {"name": "report.html", "stored": b64encode(report["file"]["text"].encode()).decode()}
    assert ask("verify", **served)["verdict"] == "verified"
    network = {"name": "network.bif", "stored": b64encode(_NETWORK).decode()}
    ask("sort", dropped=[network], files=[])
    ask("convert", **network, node="a")
    ask(
        "compare",
        earlier={"kind": "case", "files": files},
        later={"kind": "case", "files": files},
        suffix="html",
    )


def write_compiled(archive: ZipFile) -> None:
    written = set()
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.origin and spec.origin.endswith(".py") and spec.origin not in written:
            written.add(spec.origin)
            is_ours = spec.name.partition(".")[0] == "cascade"
            name = importlib.util.cache_from_source(spec.origin) if is_ours else f"{spec.origin}c"
            archive.writestr(name.lstrip("/"), _HEADER + marshal.dumps(spec.loader.get_code(spec.name)))


if __name__ == "__main__":
    sys.dont_write_bytecode = False  # so that nothing is compiled twice
    compile_without_docstrings()
    go_through_a_session(json.loads(Path("/example.json").read_text(encoding="utf-8")))
    with ZipFile("/compiled.zip", "w") as compiled:
        write_compiled(compiled)
