"""Editing a word's senses, with their history and the annotators' proposals."""
