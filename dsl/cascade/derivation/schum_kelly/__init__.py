"""The forms and identities of Schum and Kelly (1973)."""
