"""Clustering of usage graphs. Import the modules directly: some of them load numba and HiGHS."""
