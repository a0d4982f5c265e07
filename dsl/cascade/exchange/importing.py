"""The whole way from a network file to a case that loads."""

from pathlib import Path
from typing import NamedTuple

from cascade.exchange.bif import read_bif
from cascade.exchange.genie import read_genie
from cascade.exchange.hugin import read_hugin
from cascade.exchange.network import BayesNetwork, Node
from cascade.exchange.rounding import check_sums
from cascade.exchange.transcript import Transcript
from cascade.exchange.xml_tree import in_declared_encoding
from cascade.model.build import build_case, collector_paused
from cascade.model.case import Case
from cascade.outputs import format_of
from cascade.syntax.diagnostics import CallError, CaseError, Diagnostic, Log, fault, listing
from cascade.syntax.files import decode_file
from cascade.syntax.limits import LARGEST_FILE, Volume
from cascade.syntax.nodes import name_key
from cascade.syntax.source import SourceFile, Span

READERS = {".bif": read_bif, ".net": read_hugin, ".xdsl": read_genie}


class Import(NamedTuple):
    text: str
    case: Case
    warnings: tuple[Diagnostic, ...]


@collector_paused()
def import_network(path: Path, compare: str) -> Import:
    """Raises CaseError if the file is at fault, and CallError if its name or `compare` is."""
    reader = READERS[format_of(path, READERS)]
    file, log = _read(path), Log()
    Volume().add(file)
    network = reader(file, log)
    check_sums(network, log)
    transcript = Transcript(network)
    transcript.warn_of_renaming(log)
    warnings = log.finish()
    text = transcript.text(_node_called(compare, network, transcript.names), path.name)
    return Import(text, _loaded(text, file), warnings)


def _read(path: Path) -> SourceFile:
    try:
        with path.open("rb") as stream:
            stored = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise CallError(f"cannot read {path}: {error.strerror}") from None
    return decode_file(in_declared_encoding(stored), str(path), path.name)


def _node_called(wanted: str, network: BayesNetwork, new_names: dict[str, str]) -> Node:
    """By its identifier; failing that, by its label or its new name, in any letter case."""
    if wanted in network.named:
        return network.named[wanted]
    found = [
        node
        for node in network.nodes
        if name_key(wanted) in map(name_key, (node.name, node.label or node.name, new_names[node.name]))
    ]
    if len(found) == 1:
        return found[0]
    names = listing([repr(node.name) for node in found or network.nodes], "or", most=40)
    problem = f"several nodes are called {wanted!r}" if found else f"the network has no node {wanted!r}"
    raise CallError(f"{problem}; choose {names}")


def _loaded(text: str, origin: SourceFile) -> Case:
    """The language has limits of its own, and a case that is past them is better not written."""
    try:
        return build_case(decode_file(text.encode(), "the case", "the case"), None)
    except CaseError as error:
        first = next(each for each in error.diagnostics if each.severity == "error")
        raise fault(
            Span(origin, 0, 0), f"this network cannot be written as a case: {first.message}", first.hint
        ) from None
