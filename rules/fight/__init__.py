"""Rounds, order, arrivals and conditions, for any game that has fights."""
