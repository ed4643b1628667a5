"""Reading, checking and writing the kinds of file that people type."""
