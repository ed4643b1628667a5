"""The plain values that the flow's state is made of. They know nothing of the state as a whole."""
