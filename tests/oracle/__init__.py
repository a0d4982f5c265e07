"""Random cases, and two ways to answer them that share no code with Cascade.

`generator.generate(seed)` gives a `Model`: the text of a case beside the joint distribution that the text
should mean. `enumeration.solve` and `agrum.solve` answer from that distribution and never read the text.
"""
