"""A backup is a copy of the journal with one more table, `files`, which holds the data folder's other files."""
