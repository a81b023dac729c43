from django.dispatch import Signal

withdrawn = Signal()
"""Sent in the transaction that merges, splits or retires senses, once their state is saved.

`senses` are those that went out of use. `into` is the sense that a merge keeps, or else None.
"""
