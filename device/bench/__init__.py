"""What `dicetray bench` measures."""
