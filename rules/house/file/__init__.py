"""Reads and checks a house game's file."""
