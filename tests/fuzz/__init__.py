"""A mutation fuzzer for the parsers. The tests run it briefly; `python -m fuzz`, from `tests/`, runs it long."""
