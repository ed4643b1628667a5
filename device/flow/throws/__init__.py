"""Where thrown dice go. Start at the table in `routing`."""
