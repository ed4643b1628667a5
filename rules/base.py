"""The base class of games with fights."""

from rules.fight.rounds import Fighting
from rules.party import Party, S
from rules.scene import R
from rules.simple import SimpleGame


class BaseGame(SimpleGame[S, R], Fighting[S, R]):
    """A game that is its own fighting part. It needs `rank` and `turn` too."""

    def __init__(self, party: Party[S], rulings: R) -> None:
        super().__init__(party, rulings)
        self.fighting = self
