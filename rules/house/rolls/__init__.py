"""Rolls as they are written, and what the rules make of them before they are thrown."""
