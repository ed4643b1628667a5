"""The table page, and the HTTP API under it."""
