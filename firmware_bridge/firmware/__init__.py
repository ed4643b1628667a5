"""What runs on the Pico, under MicroPython. Nothing here may import `typing` or rely on annotations."""
