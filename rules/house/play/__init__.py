"""The steps of a roll and of all that follows from it."""
