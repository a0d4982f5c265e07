"""`cascade lsp`."""

import click


@click.command("lsp", epilog="Example: cascade lsp")
# Some editors add this flag unasked.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command() -> None:
    """Serve an editor, over standard input and output.

    The editor starts this itself. It gives errors as you type, completion, definitions, formatting, each
    source's rates in words, and Λ so far beside each piece of evidence.
    """
    from cascade.editor.server import server

    server.start_io()
