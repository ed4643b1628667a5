"""Finding out what is wrong with a tray: its log, checks of its parts, and the report for a bug."""
