"""Follows each die in the tray, so that it is counted once, in the throw that it came with."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from vision.arrays import Array
from vision.reading.tint import same_tint
from vision.sighting import Revision, SeenDie, Throw, Unaccounted
from vision.tracking.arrival import NEAR_HAND, Arrival, of_last_roll, throw_start, thrower_side
from vision.tracking.matching import Landing, Match, match_dice
from vision.tracking.motion import REST_SECONDS
from vision.tracking.patch import Patch, Spot, Texture
from vision.tracking.rolls import Roll, RollHistory
from vision.tracking.scene import CORE, Scene
from vision.tracking.search import is_apart
from vision.tracking.track import SAME_PLACE, Absence, Track, identified

Report: TypeAlias = Throw | Revision | Unaccounted
_SETTLING_SECONDS = 2.0  # a die that turns over by itself within this time has not finished its throw
ASK_SECONDS = 2.0  # for which a die that was set down may wait for the hand to go
_OVERLOOKED_SECONDS = 3.0  # a doubtful die that lay unread for this long may be no die, or part of a heap
_FUMBLE_SECONDS = 0.8  # dice that tumble this soon after a hand took dice may have slipped from it
_CARRIED_SECONDS = 4.0  # after which a die is out of the tray, even if a hand is still over the floor
_MAX_REMEMBERED = 100  # of the dice taken out since the last throw, in case they are put back
_DROP_SECONDS = 0.42  # a hand that passes in less, and leaves new dice, may have let them fall
_HAND_REACH, _NUDGE_GAP, _UNMOVED_GAP = 2.5, 0.5, 0.1  # in die widths


class DiceTracker:
    def __init__(self, size: tuple[int, int], *, hands_show: bool = True) -> None:
        """`size` is the picture's width and height. Unless `hands_show`, a die that seems gone may be under one."""
        self._size, self._hands_show = size, hands_show
        self.tracks: list[Track] = []
        self.history = RollHistory()

    @property
    def lying(self) -> list[SeenDie]:
        """The dice that can be seen in their places."""
        return [track.die for track in self.tracks if not track.absence]

    @property
    def dice(self) -> list[SeenDie]:
        """Also those whose places are hidden."""
        return [*self.lying, *self.hidden]

    @property
    def hidden(self) -> list[SeenDie]:
        return [track.die for track, away in self._missing().items() if away.empty_at == math.inf]

    @property
    def is_unsettled(self) -> bool:
        """Whether some die is yet to be found, given up or read again."""
        return any(not track.absence.out if track.absence else track.provisional for track in self.tracks)

    def adopt(self, scene: Scene, dice: Sequence[SeenDie], *, asked: bool = False) -> list[SeenDie]:
        """Follow dice that were not thrown."""
        tracks = [Track(identified(die), Patch(scene.texture, die), asked=asked) for die in dice]
        self.tracks += tracks
        return [track.die for track in tracks]

    def check_places(self, scene: Scene, texture: Texture, changed: Array | None, now: float) -> None:
        """Note which dice have left their places, or are back in sight. With `changed`, only where it says so."""
        for track in self.tracks:
            away = track.absence
            is_gone = self._hands_show and away and away.gone
            if not is_gone and (changed is None or scene.share(changed, track.die, CORE)):
                track.absence = None if track.patch.matches(texture) else away or Absence(now)

    def follow_hands(self, scene: Scene) -> None:
        """Note what has happened at the places of the dice that are away."""
        moment = scene.moments[-1]
        for track in self.tracks:
            if not (away := track.absence) or away.out:
                continue
            away.attended |= scene.hand_over_floor
            if away.empty_at == math.inf:
                if scene.share(moment.hand, track.die, 2 * CORE) > NEAR_HAND:
                    away.touched = True
                if scene.share(moment.hand, track.die, CORE) < NEAR_HAND:
                    away.empty_at = moment.time
            if away.empty_at < math.inf and not scene.share(scene.things, track.die, _HAND_REACH):
                away.gone_at = min(away.gone_at, moment.time)

    def forget_missing(self) -> None:
        self.tracks = [track for track in self.tracks if not track.absence]

    def lose_missing(self, last_seen_at: float) -> None:
        """The camera was blind, so nothing is known of the dice that are not in their places."""
        for track, away in self._missing().items():
            if not away.out:
                then = last_seen_at - 1
                track.absence = Absence(then, touched=True, empty_at=then, gone_at=then, attended=True, out=True)

    def reopen_provisional(self, scene: Scene, spots: Sequence[Spot], bodies: Array) -> None:
        """Have the dice read again that were read in a poor view, now that no hand is near them."""
        for track in self.tracks:
            is_due = track.provisional and not track.absence and scene.now - track.thrown_at > 2 * REST_SECONDS
            was_searched = scene.is_still or not is_apart(track.die, spots)
            if is_due and was_searched and scene.surrounded(track.die, bodies) < NEAR_HAND:
                track.absence = Absence(scene.now, empty_at=scene.now)

    def give_up_missing(self, scene: Scene) -> list[Report]:
        """Once the dice at rest are settled, the others are out. Any read in flight or asked about are retracted."""
        now, missing = scene.now, self._missing()
        at_rest = not (scene.is_rolling or scene.hand_over_floor)
        for away in missing.values():
            away.out |= now - away.empty_at >= (REST_SECONDS if at_rest else _CARRIED_SECONDS)
        out = [track for track, away in missing.items() if away.out]
        wrong = [track for track in out if track.asked or (track.in_flight and not missing[track].attended)]
        stale = [track for track in out if missing[track].reported]
        dropped = {*wrong, *stale, *out[:-_MAX_REMEMBERED]}
        self.tracks = [track for track in self.tracks if track not in dropped]
        return [Revision((), *self._size, tuple(track.die for track in wrong))] if wrong else []

    def _missing(self) -> dict[Track, Absence]:
        return {track: track.absence for track in self.tracks if track.absence}

    def settle(self, scene: Scene, arrivals: Sequence[Arrival], unsettled: Sequence[Spot]) -> list[Report]:
        """Sort dice at rest into earlier dice, thrown dice, and those to ask about. Some may be left for later."""
        if not arrivals:
            return []
        fresh = of_last_roll(scene, [arrival for arrival in arrivals if self.history.is_fresh(arrival)])
        roll = None
        if fresh:
            began_at, rested_at = throw_start(scene, fresh), max(arrival.rested_at for arrival in fresh)
            roll = Roll(began_at, rested_at, thrower_side(scene, began_at, rested_at), unsettled)
        rolls = {arrival.die: roll if arrival in fresh else self.history.roll_of(arrival, roll) for arrival in arrivals}
        landings = [Landing(each, (its := rolls[each.die]) and its.began_at) for each in arrivals]
        matches = match_dice([track for track in self.tracks if track.absence], landings, scene.moments)
        if self._swept_unseen(matches):
            matches = []

        new = [arrival for arrival in arrivals if all(arrival is not match.arrival for match in matches)]
        if roll and not (any(each in fresh for each in new) and not self._may_have_slipped(new, matches, roll)):
            # Only earlier dice have rolled, so there was no throw for the others to have come in.
            rolls = {each.die: None if each in fresh else self.history.roll_of(each, None) for each in arrivals}
            put_back = match_dice(self._in_hand(matches), [Landing(each, None) for each in new], scene.moments)
            matches = [*matches, *(match for match in put_back if not match.turned)]
            new = [arrival for arrival in new if all(arrival is not match.arrival for match in matches)]
        overlooked = [
            each.die for each in new if not each.die.sure and scene.now - each.rested_at > _OVERLOOKED_SECONDS
        ]
        rolls |= dict.fromkeys([*overlooked, *self._may_have_been_hidden(new, matches)])
        set_down = [arrival for arrival in new if not rolls[arrival.die]]
        handled = [match for match in matches if not rolls[match.arrival.die] and not match.arrival.tumbled]
        # Among dice that nobody knows, a likeness to one that was taken out is chance.
        by_chance = [m for m in handled if set_down and m.track.absence and m.track.absence.out]
        if self._were_dropped(scene, unseen := [*set_down, *(m.arrival for m in by_chance)], matches):
            as_thrown = [each._replace(by_hand=False) if each in unseen else each for each in arrivals]
            return self.settle(scene, as_thrown, unsettled)
        unsure = [match for match in handled if match.turned or match in by_chance]
        if scene.hand_over_floor and all(
            scene.now - each.rested_at < ASK_SECONDS for each in (*set_down, *(m.arrival for m in unsure))
        ):
            matches, set_down = [match for match in matches if match not in unsure], []
        elif set_down:
            unsure = [match for match in unsure if not _was_nudged(match, set_down)]
            matches, set_down = [m for m in matches if m not in unsure], [*set_down, *(m.arrival for m in unsure)]

        thrown = [arrival for arrival in new if rolls[arrival.die]]
        sightings = self._report(scene, matches, thrown, rolls)
        if asked := self.adopt(scene, [arrival.die for arrival in set_down], asked=True):
            sightings.append(Unaccounted(tuple(asked), *self._size))
        return sightings

    def _swept_unseen(self, matches: Sequence[Match]) -> bool:
        """No knock turns nearly every die in the tray: they were swept up too quickly to see, and thrown again."""
        turned = [match for match in matches if match.turned and match.arrival.rolled and not match.track.in_flight]
        return len(turned) >= max(3, 0.6 * len(matches)) and not self.lying

    def _may_have_been_hidden(self, new: Sequence[Arrival], matches: Sequence[Match]) -> list[SeenDie]:
        """Those of a throw that lie as dice did which have only just gone. That is hardly ever chance."""
        matched = {match.track for match in matches}
        gone = [track.die for track, away in self._missing().items() if not away.out and track not in matched]
        gaps = {
            die: min((old.gap(die) for old in gone if old.face == die.face and old.looks_like(die)), default=math.inf)
            for die, *_ in new
        }
        back = [die for die, gap in gaps.items() if gap < _NUDGE_GAP]
        return back if len(back) < len(new) and (len(back) > 1 or min(gaps.values()) < _UNMOVED_GAP) else []

    def _may_have_slipped(self, new: Sequence[Arrival], matches: Sequence[Match], roll: Roll) -> bool:
        """Whether these could all be dice that fell from a hand as it gathered them, rather than a throw."""
        held = {
            track: away
            for track in self._in_hand(matches)
            if (away := track.absence) and not track.asked and (away.since <= roll.began_at or away.empty_at < math.inf)
        }
        taken_at = max((away.since for away in held.values()), default=-math.inf)
        for arrival in new:
            alike = (track for track in held if track.die.looks_like(arrival.die) or not arrival.die.sure)
            if (same := next(alike, None)) is None:
                return False
            del held[same]
        barely_moved = len(new) <= 2 and all(arrival.travel < 1.5 for arrival in new)
        is_gathering = bool(held) or any(die.sure for die in self.lying)
        return roll.began_at - taken_at < _FUMBLE_SECONDS or (barely_moved and is_gathering)

    def _were_dropped(self, scene: Scene, set_down: Sequence[Arrival], matches: Sequence[Match]) -> bool:
        """A short throw can be over before the hand has uncovered it."""
        if not set_down or (len(set_down) == 1 and not scene.hand_only_darted_in):
            return False  # one die can be put down that quickly by a hand that is already there
        brief = all(each.by_hand and 0 <= each.rested_at - each.clear_until < _DROP_SECONDS for each in set_down)
        held = (track.die for track in self._in_hand(matches))
        return brief and not any(die.looks_like(each.die) for die in held for each in set_down)

    def _in_hand(self, matches: Sequence[Match]) -> list[Track]:
        """The dice that a hand over the floor may be holding."""
        missing = set(self.tracks) - {match.track for match in matches}
        return [
            each for each in self.tracks if each in missing and (away := each.absence) and away.touched and not away.out
        ]

    def _report(
        self, scene: Scene, matches: Sequence[Match], thrown: Sequence[Arrival], rolls: dict[SeenDie, Roll | None]
    ) -> list[Report]:
        handled = bool(self._in_hand(matches))
        doubtful = [match for match in matches if match.doubtful]
        knocked = {match.track: match.track.die for match in doubtful}
        revised = [match for match in matches if _still_being_thrown(match, alone=not thrown, handled=handled)]
        turned = [match for match in matches if match in revised or (match.turned and rolls[match.arrival.die])]
        for match in matches:
            _move(match, scene, revised=match in revised)
        if not thrown:
            return [Revision(tuple(match.track.die for match in revised), *self._size)] if revised else []

        sightings: list[Report] = []
        by_roll = {roll.began_at: roll for arrival in thrown if (roll := rolls[arrival.die])}
        for _, roll in sorted(by_roll.items()):
            tracks = [
                Track(
                    replace(identified(each.die), came_from=roll.side),
                    Patch(scene.texture, each.die),
                    each.rested_at,
                    provisional=each.near_hand > NEAR_HAND or not each.die.sure,
                )
                for each in thrown
                if rolls[each.die] is roll
            ]
            is_last = roll.began_at == max(by_roll)
            among = [match.track for match in doubtful if is_last]
            taken = self._newly_taken(roll)
            sightings.append(
                Throw(
                    tuple(track.die for track in (*tracks, *among)),
                    *self._size,
                    tuple(knocked[track] for track in among),
                    pause=self.history.pause_before(roll),
                    turned=tuple(match.track.die for match in turned),
                    taken=taken,
                    lying=frozenset(die.id for die in self.dice),
                    floor=scene.background.floor_tint,
                )
            )
            self.tracks += tracks
            self.history.add(roll)
        return sightings

    def _newly_taken(self, roll: Roll) -> tuple[SeenDie, ...]:
        """Those that went after the roll cannot be among its dice, and go with the next one."""
        taken = []
        for track in self.tracks:
            if (
                (away := track.absence)
                and away.empty_at < math.inf
                and not away.reported
                and away.since <= roll.rested_at
            ):
                away.reported = True
                taken.append(track.die)
        return tuple(taken)


def _was_nudged(match: Match, new: Sequence[Arrival]) -> bool:
    """Whether it is an earlier die that the new ones turned over: it has hardly moved, and is not of their colour."""
    old, away = match.track.die, match.track.absence
    is_near = away is not None and not away.out and old.gap(match.arrival.die) < 2 * _NUDGE_GAP
    return is_near and not any(same_tint(old.tint, each.die.tint) for each in new)


def _still_being_thrown(match: Match, *, alone: bool, handled: bool) -> bool:
    """Whether the die's new reading should replace the reported one. `handled`: a hand is taking other dice."""
    track, old, die = match.track, match.track.die, match.arrival.die
    if (old.face, old.cocked) == (die.face, die.cocked):
        return die.sure and not old.sure
    if track.provisional and old.gap(die) < 0.15:
        return True
    if old.cocked and track.never_moved(match.arrival) and old.gap(die) >= SAME_PLACE:
        return False  # it leans as it did, and only its other face was read
    if handled and old.sure:
        return False  # dice that are scooped up knock their neighbours over
    # One that was leaning or spinning may fall at any time.
    return track.moved_within(math.inf if alone and not old.sure else _SETTLING_SECONDS)


def _move(match: Match, scene: Scene, *, revised: bool) -> None:
    track, arrival = match.track, match.arrival
    if track.never_moved(arrival) and not revised:  # the earlier reading had the better view
        arrival = arrival._replace(die=track.die)
        match = match._replace(arrival=arrival)
    if (revised and match.turned) or track.in_flight:
        track.thrown_at = arrival.rested_at
    elif match.turned:
        track.thrown_at = -math.inf
    track.provisional &= arrival.near_hand > NEAR_HAND and track.die.gap(arrival.die) < 0.15
    track.die = replace(arrival.die, id=track.die.id, came_from=track.die.came_from)
    track.patch, track.absence = Patch(scene.texture, arrival.die), None
