"""Finding and loading house games' files."""
