"""One picture to dice: the networks, and the judging of their answers."""
