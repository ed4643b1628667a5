"""Characters from the files of other programs."""
