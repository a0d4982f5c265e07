"""Whether an HTML report is what the sources inside it give. `verify.py` shows the whole way."""
