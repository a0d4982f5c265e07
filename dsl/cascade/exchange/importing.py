"""The whole way from a network file to a case that loads."""

from pathlib import PurePath
from typing import NamedTuple

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CallError, CaseError, Diagnostic, Log, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.exchange.bayes_network import BayesNetwork, Node
from cascade.exchange.bif import read_bif
from cascade.exchange.genie import read_genie
from cascade.exchange.hugin import read_hugin
from cascade.exchange.rounding import check_sums
from cascade.exchange.transcript import Transcript
from cascade.exchange.xml_tree import in_declared_encoding
from cascade.model.case import Case
from cascade.syntax.decoding import decode_file
from cascade.syntax.limits import Volume
from cascade.syntax.nodes import name_key
from cascade.text.phrases import listing

READERS = {".bif": read_bif, ".net": read_hugin, ".xdsl": read_genie}


class Import(NamedTuple):
    text: str
    case: Case
    warnings: tuple[Diagnostic, ...]


def import_network(stored: bytes, path: PurePath, compare: str) -> Import:
    """`path` names the file, and its suffix the format. Raises CaseError, or CallError for a wrong `compare`."""
    reader = READERS[path.suffix.lower()]
    file, log = decode_file(in_declared_encoding(stored), str(path), path.name), Log()
    Volume().add(file)
    network = reader(file, log)
    check_sums(network, log)
    transcript = Transcript(network)
    transcript.warn_of_renaming(log)
    warnings = log.finish()
    text = transcript.text(_node_called(compare, network, transcript.names), path.name)
    return Import(text, _loaded(text, file), warnings)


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
