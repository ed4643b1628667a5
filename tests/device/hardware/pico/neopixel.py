"""The ring, as a file with a line for each change: the first LED's colour, and how many are lit."""


class NeoPixel:
    def __init__(self, pin, count):
        self._colours = [None] * count

    def __setitem__(self, index, colour):
        self._colours[index] = colour

    def write(self):
        with open("ring", "a") as file:
            file.write(f"{self._colours[0]} x{sum(any(colour) for colour in self._colours)}\n")
