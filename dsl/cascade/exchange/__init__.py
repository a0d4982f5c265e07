"""Bayesian-network files, in and out: BIF, Hugin .net and GeNIe .xdsl."""
