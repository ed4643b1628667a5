"""The real Pi. Nothing here has run on one: docs/building.md says what has been tried, and on what."""
