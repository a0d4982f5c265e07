"""The report on a study of judgments."""
