"""The command line: arguments, files and the terminal."""
