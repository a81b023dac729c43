"""A small example project. A language model wrote its sentences and gave its labels."""
