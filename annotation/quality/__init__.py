"""How well annotators and items are doing, and what a researcher can do about it."""
