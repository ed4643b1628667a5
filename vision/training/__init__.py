"""Makes the models. Needs the `train` extra, and is never imported at play."""
