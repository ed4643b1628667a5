"""The turn flow: `(state, event) -> (state, effects)`, with no I/O, clock or randomness.

`machine` takes the events. `pages` decides which Page the state is on, and a Page holds both what the screen
shows and what each button does, so that the two cannot disagree. Nothing here knows one game from another.
"""
