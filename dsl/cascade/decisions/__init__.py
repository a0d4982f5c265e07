"""What follows from a belief: standards, actions, verbal bands, and how people's judgments compare."""
