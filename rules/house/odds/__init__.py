"""Exact odds of single rolls and of chains."""
