"""A column that says whose each row is, or of what."""

import re

from cascade.tables.io.cells import BLANKS, plain_key
from cascade.tables.io.records import Labels, Records


def identifiers(records: Records, column: str) -> Labels:
    """Taken for a name, NA or #REF! would join all the rows that have lost theirs."""
    labels = records.labels(column)
    for code, name in enumerate(labels.names):
        if plain_key(name) in BLANKS or re.fullmatch(r"#.*[!?]", name):
            records.refuse(
                labels.codes == code,
                column,
                f"'{name}' stands for a missing value, and this column needs one in every row",
                "fill it in; if it is really a name, write it another way",
            )
    return labels
