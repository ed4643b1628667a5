"""The action in progress, and confirming, undoing and redoing."""
