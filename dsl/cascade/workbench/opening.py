"""Files that were dropped on the page or chosen -> the cases, reports and networks that they are."""

import io
import posixpath
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from cascade.diagnostics.messages import CallError, CaseError, Log
from cascade.exchange.importing import READERS, import_network
from cascade.exchange.network_file import network_file
from cascade.syntax.decoding import decode_file
from cascade.syntax.folder import OutsideFolderError
from cascade.syntax.includes import Expansion
from cascade.syntax.limits import LARGEST_FILE, MOST_FILES
from cascade.text.phrases import listing
from cascade.workbench.case_files import Contents, Json, page_file

CASES, REPORTS = (".casc", ".txt"), (".html", ".htm")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet")


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def sort_files(dropped: list[tuple[str, bytes]], present: Contents) -> list[Json]:
    """What the `present` case includes and lacks is added to it. Raises CallError or CaseError."""
    loose = [(name, content) for name, content in dropped if _suffix(name) in CASES]
    if len(loose) == len(dropped) and (supplied := _supplied(present, loose)):
        return [{"kind": "includes", "name": next(iter(supplied)), "files": _page_files(supplied)}]
    found = list(cases_among(loose))
    for name, content in dropped:
        suffix = _suffix(name)
        if suffix == ".zip":
            found += cases_among(_unzipped(name, content))
        elif suffix in REPORTS:
            found.append({"kind": "report", "name": name, "stored": b64encode(content).decode()})
        elif suffix in READERS:
            nodes = _nodes(name, content)
            found.append(
                {"kind": "network", "name": name, "stored": b64encode(content).decode(), "nodes": nodes}
            )
        elif suffix not in CASES:
            raise CallError(_why_not(name))
    if len(found) > 2 or (len(found) == 2 and any(each["kind"] == "network" for each in found)):
        names = listing([each["name"] for each in found], most=5)
        raise CallError(f"{names} are separate. Open one, or two cases or reports to compare them.")
    return found


def _why_not(name: str) -> str:
    if _suffix(name) in _TABLES:
        return f"{name} is a table. The workbench cannot read one: tables are for the command line."
    if _suffix(name) in (".docx", ".pdf", ".tex"):
        return (
            f"{name} cannot be verified: only a report in HTML carries its sources. Ask for the .html file."
        )
    return (
        f"{name} is not a case (.casc or .zip), a report (.html) or a network ({listing([*READERS], 'or')})."
    )


def cases_among(files: list[tuple[str, bytes]]) -> Iterator[Json]:
    """Each file that no other includes, with those that it does. Of files that include each other, the first."""
    available = dict(files)
    cases = [with_includes(name, content, available) for name, content in files]
    included = {posixpath.basename(name) for case in cases for name in list(case)[1:]}
    for case in [each for each in cases if next(iter(each)) not in included] or cases[:1]:
        yield {"kind": "case", "name": next(iter(case)), "files": _page_files(case)}


def _page_files(contents: Contents) -> list[object]:
    return [page_file(name, content) for name, content in contents.items()]


class _DroppedFolder:
    """The folder of the file at `path`, among files that were dropped. `found` has each that has been read."""

    def __init__(self, path: str, available: Contents) -> None:
        self._path, self._available = path, available
        self.found: dict[str, bytes] = {}

    def read(self, name: str) -> bytes:
        if name.startswith(("/", "../")):
            raise OutsideFolderError(name)
        # A browser tells nothing of a chosen file's folder, so failing its whole path it is found by name.
        for path in (posixpath.join(posixpath.dirname(self._path), name), posixpath.basename(name)):
            if path in self._available and path != self._path:
                return self.found.setdefault(name, self._available[path])
        raise FileNotFoundError(name)

    def path_of(self, name: str) -> str:
        return name


def with_includes(path: str, content: bytes, available: Contents) -> dict[str, bytes]:
    name, folder = posixpath.basename(path), _DroppedFolder(path, available)
    with suppress(CaseError):  # whatever is wrong with the files is told once they are open
        file = decode_file(content, name, name)
        if "include" in file.text.lower():  # or else there is no need to parse it
            Expansion(file, folder, Log())
    return {name: content, **folder.found}


def _supplied(present: Contents, loose: list[tuple[str, bytes]]) -> Contents:
    """Empty unless every one of the files is a missing include."""
    if not present:
        return {}
    main = next(iter(present))
    whole = with_includes(main, present[main], {**dict(loose), **present})
    added = {name: content for name, content in whole.items() if name not in present}
    return added if {posixpath.basename(name) for name in added} == {name for name, _ in loose} else {}


def _unzipped(name: str, content: bytes) -> list[tuple[str, bytes]]:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            entries = [
                each
                for each in archive.infolist()
                if _suffix(each.filename) in CASES and not each.filename.startswith("__MACOSX/")
            ]
            if len(entries) > MOST_FILES or sum(each.file_size for each in entries) > LARGEST_FILE:
                raise CallError(f"{name} holds more than a case may have.")
            files = [(each.filename, archive.open(each).read(each.file_size)) for each in entries]
    except (BadZipFile, RuntimeError, EOFError, OSError, UnicodeError, zlib.error):
        raise CallError(f"{name} is damaged, or needs a password. Unpack it, and open its files.") from None
    if not files:
        raise CallError(f"{name} holds no .casc file.")
    return files


def _nodes(name: str, content: bytes) -> list[tuple[str, str]]:
    """Those whose states could be the hypotheses."""
    log = Log()
    network = READERS[_suffix(name)](network_file(content, PurePosixPath(name), log), log).network
    log.finish()
    return [
        (node.name, f"{node.label or node.name}: {listing(node.states, 'or', most=4)}")
        for node in network.nodes
        if node.kind != "decision" and len(node.states) > 1
    ]


def imported(name: str, content: bytes, node: str) -> Json:
    path = PurePosixPath(name)
    text, _, warnings = import_network(content, path, node)
    return {
        "files": [page_file(f"{path.stem}.casc", text.encode())],
        "warnings": [each.message for each in warnings],
    }
