"""Frames in, dice out: cameras, rest detection, the finder and the face reader."""
