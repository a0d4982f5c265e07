"""The declarations that a line refers to. States, answers and labels are not declarations."""

from collections.abc import Iterator

from cascade.syntax import tree


def references(node: object) -> Iterator[tree.Name]:
    if isinstance(node, tree.Name):
        yield node
    elif node is not None and not isinstance(node, tree.Numeral):
        for part in _parts(node):
            yield from references(part)


def _parts(node: object) -> list[object]:
    match node:
        case tree.Claim():
            return [*node.speakers, node.subject]
        case tree.Operation() | tree.Compound():
            return [*node.operands]
        case tree.Row():
            return [node.condition, node.body]
        case tree.StateRow() | tree.Weights():
            return [share for _, share in node.entries]
        case tree.DensityCall():
            return [value for _, value in node.arguments]
        case tree.Rates():
            return [rate.value for rate in node.entries]
        case tree.Cause():
            return [node.condition, node.chance]
        case tree.Like():
            return [node.profile]
        case tree.Stage():
            return [node.like]
        case tree.Contrast():
            return [*node.sides]
        case tree.Prior():
            return [node.share]
        case tree.Measured():
            return [*node.values]
        case tree.Declaration() | tree.Cost() | tree.Setting():
            return [node.value]
        case tree.Compare():
            return [node.name]
        case tree.Assertion() | tree.Expect():
            return [node.claim]
        case tree.Ask():
            return [node.source, node.claim]
        case tree.Standard():
            return [node.claim, node.threshold]
        case tree.Judged():
            return [part for opinion in node.opinions for part in opinion]
    return []
