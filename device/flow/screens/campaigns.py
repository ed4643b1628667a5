"""Screens to see the campaigns, switch to one and start another, and the questions about their data at start-up."""

from dataclasses import dataclass

from device.flow.model.campaigns import (
    CampaignEffect,
    GameEntry,
    MarkEvening,
    NewCampaign,
    OpenCampaign,
    RestoreBackup,
)
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State


def _requests(state: State, label: str, effect: CampaignEffect) -> ButtonAction:
    return ButtonAction(label, lambda: state.close_overlays().with_effect(effect))


@dataclass(frozen=True)
class CampaignMenu(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        current = state.play.campaign
        choices = [ButtonAction(f"{current} (in play)", state.close_overlays)]
        choices += [
            _requests(state, name if name.startswith(game) else f"{name} ({game})", OpenCampaign(name))
            for name, game in state.status.campaigns.campaigns
            if name != current
        ]
        return list_screen(state, View("Campaigns"), [*choices, opens(state, "New campaign", PickGame())])


@dataclass(frozen=True)
class PickGame(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        choices = [opens(state, game.name, PickParty(game)) for game in state.status.campaigns.games]
        return list_screen(state, View("Which game?"), choices)


@dataclass(frozen=True)
class PickParty(OverlayScreen):
    survives_edits = True
    game: GameEntry

    def screen(self, state: State) -> Screen:
        choices = [_requests(state, "No party yet", NewCampaign(self.game.name, with_example=False))]
        if self.game.has_example:
            choices.insert(0, _requests(state, "Example party", NewCampaign(self.game.name, with_example=True)))
        return list_screen(state, View("Start with"), choices)


@dataclass(frozen=True)
class AskSameEvening(OverlayScreen):
    """After a power cut, on a tray that cannot tell how long it was off. Playing on says that it is the same."""

    def screen(self, state: State) -> Screen:
        choices = [
            _requests(state, "Same evening", MarkEvening(starts=False)),
            _requests(state, "New evening", MarkEvening(starts=True)),
        ]
        return list_screen(state, View("The power went off"), choices)


@dataclass(frozen=True)
class OfferBackup(OverlayScreen):
    trouble: str
    facts: int  # that the journal has now
    backup: str
    facts_in_backup: int

    def screen(self, state: State) -> Screen:
        choices = [
            ButtonAction(f"Keep {self.facts} results", state.close_overlays),
            _requests(state, f"Restore {self.facts_in_backup} results", RestoreBackup(self.backup)),
        ]
        return list_screen(state, View(self.trouble, lines=("A backup has more",)), choices)
