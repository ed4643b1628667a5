"""The files that people type: their schema, their defaults and how they are read."""
