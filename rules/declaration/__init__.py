"""Declaration: everyone says what they will do, then rolls in the reverse order. The combat round of Full Success."""
