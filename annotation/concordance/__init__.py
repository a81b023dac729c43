"""Labelling many similar usages of a word at once, within a study of senses."""
