"""Text -> statements with source spans."""
