"""The turn flow: `(state, event) -> (state, effects)`, with no I/O, clock or randomness.

`machine` takes the events. `throws.routing` decides where dice go, `actions` confirms and undoes, and `screens.router`
decides which Screen the state is on. A Screen holds both what is shown and what each button does, so that the two
cannot disagree. `model` has the plain values that the state is made of. Nothing here knows one game from another.
"""
