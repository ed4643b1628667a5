"""Starting, confirming, undoing and redoing actions."""
