"""Lark grammars, packaged as data."""
