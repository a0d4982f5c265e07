"""The Python files that go into the page. All but numpy are this installation's own, so both give the same report."""

import importlib.metadata
import importlib.util
import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

# Each package, with the distribution that it comes in.
PURE_PYTHON = {
    "anyascii": "anyascii",
    "jinja2": "Jinja2",
    "lark": "lark",
    "latex2mathml": "latex2mathml",
    "markupsafe": "MarkupSafe",
    "mpmath": "mpmath",
    "sympy": "sympy",
    "webencodings": "webencodings",
}
# No answer waits for these: they are for reports and imports.
LATER = ("anyascii", "mpmath", "sympy")
_OUR_DATA = ("cascade.grammar", "cascade.templates")
_UNUSED_FOLDERS = {"__pycache__", "tests", "benchmarks", "f2py", "include", "_examples", "_pyinstaller"}
_UNUSED_SUFFIXES = (".pyi", ".pyc", ".pxd", ".pyx", ".c", ".h", ".a", ".so", ".pyd", ".dylib", ".typed")
_UNUSED_OF_OURS = ("cascade/cli/", "cascade/tables/", "cascade/workbench/building/")


def _folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def _files_of(package: str) -> Iterator[tuple[str, bytes]]:
    folder = _folder_of(package)
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if _UNUSED_FOLDERS.isdisjoint(parts) and path.suffix not in _UNUSED_SUFFIXES and path.is_file():
            yield "/".join([*package.split("."), *parts]), path.read_bytes()


def site_packages(wheels: Path) -> dict[str, bytes]:
    found = {
        name: content
        for package in ("cascade", *_OUR_DATA, *PURE_PYTHON)
        for name, content in _files_of(package)
        if not name.startswith(_UNUSED_OF_OURS)
    }
    # It asks for its own version as it is imported.
    metadata = f"Name: latex2mathml\nVersion: {importlib.metadata.version('latex2mathml')}\n"
    found["latex2mathml.dist-info/METADATA"] = metadata.encode()
    for wheel in sorted(wheels.glob("*.whl")):
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                path = PurePosixPath(name)
                is_used = path.suffix in (".py", ".so") and "_tests." not in name
                if is_used and _UNUSED_FOLDERS.isdisjoint(path.parts):
                    found[name] = archive.read(name)
    return found


def licences(toolchain: Path) -> str:
    """Of all that is in the page, since the page is passed on."""
    return "\n\n\n".join(f"{name}\n\n{text.strip()}" for name, text in _licence_texts(toolchain))


def _is_a_licence(name: str) -> bool:
    return PurePosixPath(name).name.upper().startswith(("LICENSE", "LICENCE", "COPYING"))


def _licence_texts(toolchain: Path) -> Iterator[tuple[str, str]]:
    yield "Pyodide", "Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide"
    yield (
        "Python",
        "Copyright © 2001 Python Software Foundation. PSF License: https://docs.python.org/3/license.html",
    )
    yield (
        "STIX Two fonts",
        (_folder_of("cascade.templates") / "fonts" / "OFL.txt").read_text(encoding="utf-8"),
    )
    for name in PURE_PYTHON.values():
        distribution = importlib.metadata.distribution(name)
        own = [each for each in distribution.files or () if _is_a_licence(str(each))]
        stated = distribution.metadata.get_all("License-Expression") or distribution.metadata.get_all(
            "License"
        )
        yield name, "\n".join([each.read_text(encoding="utf-8") for each in own] or stated or ())
    for wheel in sorted((toolchain / "wheels").glob("*.whl")):
        with ZipFile(wheel) as archive:
            texts = [archive.read(name).decode() for name in archive.namelist() if _is_a_licence(name)]
        yield wheel.name.partition("-")[0], "\n".join(dict.fromkeys(texts))
    packages = json.loads((toolchain / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    for folder in packages:
        for path in sorted((toolchain / folder).glob("*")) if folder and "esbuild" not in folder else ():
            if _is_a_licence(path.name):
                yield folder.removeprefix("node_modules/"), path.read_text(encoding="utf-8")
