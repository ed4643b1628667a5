"""What is made from the journal: exports, recaps and statistics."""
