"""The 128x64 screen: a View in, pixels out."""
