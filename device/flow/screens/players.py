"""Screens about players' phones: their codes, and what they have asked for."""

from dataclasses import dataclass, replace
from functools import partial
from typing import assert_never

from device.flow.effects import InvitePlayer, WithdrawInvite
from device.flow.model import player_events as events
from device.flow.model.player_events import PlayerEvent
from device.flow.model.seats import PlayerRequest, Proposal
from device.flow.players import reactions, requests
from device.flow.screens.screen import ButtonAction, OverlayScreen, Screen
from device.flow.screens.view import View
from device.flow.screens.widgets import list_screen, opens
from device.flow.state import State

PLAYER_PAGE = "me"


def react(event: PlayerEvent, state: State) -> State:
    match event:
        case events.PlayerTap():
            after = reactions.tap(event, state)
        case events.PlayerTyped() | events.PlayerPhoto():
            after = reactions.give_dice(event, state)
        case events.PlayerProposal():
            after = requests.propose(event, state)
        case events.RequestAnswered():
            after = reactions.answer_request(event, state)
        case events.PlayerInvited(character, token):
            return (
                state.replace_overlay(PlayerCode(character, token)) if state.overlay == PlayerCode(character) else state
            )
        case _:
            assert_never(event)
    return requests.with_seats(after, campaign=state.play.campaign)


def changes_screen(before: State, after: State) -> bool:
    """Whether players' requests have changed the GM's choices. Otherwise no phone can make the GM's tap stale."""
    was, now = before.status.seats, after.status.seats
    listing = isinstance(after.overlay, RequestList | RequestQuestion) and was.requests != now.requests
    return listing or bool(was.request_count) != bool(now.request_count)


def request_choices(state: State) -> list[ButtonAction]:
    """For the menu. Once a phone has asked for something the entry stays, so that the menu keeps its order."""
    seats = state.status.seats
    return [opens(state, f"Players ask ({len(seats.requests)})", RequestList())] if seats.request_count else []


def requests_notice(state: State) -> str:
    match state.status.seats.requests:
        case ():
            return ""
        case (only,):
            return f"{_short(only.character, state)} asks: see menu"
        case several:
            return f"{len(several)} ask: see menu"


def _short(character: str, state: State) -> str:
    return state.game.party.shorts.get(character, character)


@dataclass(frozen=True)
class RequestList(OverlayScreen):
    shows_action = False

    def screen(self, state: State) -> Screen:
        choices = [
            opens(state, f"{_short(each.character, state)}: {each.label}", RequestQuestion(each))
            for each in state.status.seats.requests
        ]
        return list_screen(state, View("Players ask"), choices or [ButtonAction("Nothing waits", state.close_overlays)])


@dataclass(frozen=True)
class RequestQuestion(OverlayScreen):
    shows_action = False

    request: PlayerRequest

    def screen(self, state: State) -> Screen:
        request, closed = self.request, state.close_overlays()
        view = View(f"{_short(request.character, state)} asks", lines=(request.label,))
        if request not in state.status.seats.requests:
            return Screen(replace(view, headline="Withdrawn"), ButtonAction("close", state.close_overlay))
        yes = "Accept" if isinstance(request, Proposal) else "Roll it now"
        choices = [
            ButtonAction(yes, partial(requests.accept, request, closed)),
            ButtonAction("Refuse", partial(requests.without, request, closed)),
        ]
        return list_screen(state, view, choices)


@dataclass(frozen=True)
class PickPlayer(OverlayScreen):
    survives_edits = True

    def screen(self, state: State) -> Screen:
        def invite(character: str) -> State:
            return state.open_overlay(PlayerCode(character)).with_effect(InvitePlayer(character))

        choices = [ButtonAction(sheet.name, partial(invite, sheet.id)) for sheet in state.game.party.characters]
        return list_screen(state, View("Whose phone?"), choices or [ButtonAction("Nobody", state.close_overlay)])


@dataclass(frozen=True)
class PlayerCode(OverlayScreen):
    """The web page never shows a screen's code, so the table view cannot pass it on."""

    survives_edits = True

    character: str
    token: str = ""  # until the tray has made one

    def screen(self, state: State) -> Screen:
        short = _short(self.character, state)
        if not self.token:
            return Screen(View(short, lines=("One moment",)))
        code = player_address(state, self.token)
        view = View(short, lines=("Scan this", "to play", short), code=code)
        return Screen(view, opens(state, "remove", WithdrawQuestion(self.character)))


@dataclass(frozen=True)
class WithdrawQuestion(OverlayScreen):
    survives_edits = True

    character: str

    def screen(self, state: State) -> Screen:
        short = _short(self.character, state)
        view = View(f"{short}'s phone", "Shut it out?", (f"Every phone with {short}'s code is shut out",))
        return Screen(
            view, ButtonAction("yes", lambda: state.close_overlays().with_effect(WithdrawInvite(self.character)))
        )


def player_address(state: State, token: str) -> str:
    """Beside the GM's page."""
    return f"{state.status.capabilities.address.rpartition('/')[0]}/{PLAYER_PAGE}#{token}"
