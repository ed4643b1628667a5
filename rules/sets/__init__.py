"""The sets system: matching dice form sets, the larger set wins, and low numbers are good."""
