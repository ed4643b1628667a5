"""Where thrown dice go."""
