"""Jinja templates, styles and fonts, packaged as data."""
