"""Live cameras. Each gives the newest frame, and raises VisionError if it is missing or when it is lost."""
