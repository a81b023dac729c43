"""Releases: named, frozen copies of a dataset, made to be cited."""
