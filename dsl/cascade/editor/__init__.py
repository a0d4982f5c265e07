"""Help while a case is being written: the language server, and the page that follows a report."""
