"""A player's phone, for the flow's test table."""

from device.flow.model.player_events import PlayerProposal, PlayerTap, PlayerTyped
from device.web.player_view import PlayerViews
from device.web.serializers import table_view
from rules.viewer import Viewer


class Phone:
    def __init__(self, table, character):
        self.table, self.character, self._views = table, character, PlayerViews()

    @property
    def view(self):
        return self._views.view(self.table.state, Viewer.player(self.character), table_view(self.table.state))

    def labels(self, place="choice"):
        return [tap["label"] for tap in self.view["taps"] if tap["place"] == place]

    def tap_on(self, text):
        """The event, as of now, for the first tap whose label starts so."""
        view = self.view
        found = [index for index, tap in enumerate(view["taps"]) if tap["label"].startswith(text)]
        assert found, view["taps"]
        return PlayerTap(self.character, view["revision"], found[0])

    def tap(self, *texts):
        for text in texts:
            self.table.send(self.tap_on(text))
        return self

    def type(self, faces):
        self.table.send(PlayerTyped(self.character, self.view["revision"], faces))
        return self

    def propose(self, gauge, level):
        self.table.send(PlayerProposal(self.character, gauge, level, self.table.level(self.character, gauge)))
        return self
