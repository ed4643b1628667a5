"""Skirmish: attack sum less defence sum is the HP lost."""
