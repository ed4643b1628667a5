"""The dice that a group has taught its tray."""
