"""Models on plain data, with no Django.

Only the modules in `networks` import torch, and the rest import them when a network must run.
"""
