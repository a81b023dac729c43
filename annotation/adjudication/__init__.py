"""Resolving disagreements between annotators."""
