"""Presence annotation: which senses a word has in a period, without labelling every usage."""
