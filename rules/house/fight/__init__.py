"""Fights in house games: attacks, turns and the GM's menu."""
