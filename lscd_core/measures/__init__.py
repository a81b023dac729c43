"""Measures of change that a model predicts: from vectors, pair distances or induced clusters.

Higher always means more change. The first argument belongs to the earlier period.
"""
