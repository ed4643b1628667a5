"""Decides which of the dice that have come to rest are earlier dice.

Dice are conserved. One that left its place as the others began to roll was knocked, and is among them. One that had
left it before was carried by a hand: if it is set down it is the same die, and if it tumbles it has been thrown again.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vision.reading.tint import SAME_TINT, same_tint
from vision.sighting import GLARE_COLOURS
from vision.tracking.arrival import Arrival
from vision.tracking.paths import path_costs
from vision.tracking.scene import Moment
from vision.tracking.track import SAME_PLACE, Absence, Track

KNOCK_SECONDS = 0.3  # by which a knocked die may seem to leave its place before the rolling is seen
_RETHROW_SECONDS = 0.8  # nobody picks dice up and throws them again in less
_ERRATIC_COST = 4.0  # a path that costs more was too fast to follow, and says little
_MISREAD_SHAPE_COST, _SAME_FACE_BONUS = 2.0, 0.3
_GLARE_COST = 5e3  # above any path's, so that a die of its own colour is taken first
_HANDLED_COST, _TURNED_COST = 1e4, 2e4  # far above any path's, so that the plainer account is taken first


class Match(NamedTuple):
    track: Track
    arrival: Arrival
    doubtful: bool  # a new die with another face fits nearly as well

    @property
    def turned(self) -> bool:
        return self.track.die.face != self.arrival.die.face


class Landing(NamedTuple):
    """A die at rest, with the throw that it may have come in."""

    arrival: Arrival
    began_at: float | None  # of that throw; None if the die was set down, or nothing shows which throw it was


def _carried(tracks: Sequence[Track], began_at: float) -> set[Track]:
    """The dice that had left the floor before a roll began."""
    away = {track: track.absence for track in tracks if track.absence}
    seen = {track for track in away if away[track].empty_at < began_at - KNOCK_SECONDS}
    seen |= {track for track in away if away[track].attended and away[track].gone_at < began_at}
    if not any(away[track].touched and not away[track].out for track in seen):
        return seen
    # A hand that is gathering dice has also taken those that it has long been over.
    return seen | {track for track in away if away[track].touched and began_at - away[track].since > _RETHROW_SECONDS}


def match_dice(tracks: Sequence[Track], landings: Sequence[Landing], moments: Sequence[Moment]) -> list[Match]:
    """`tracks` are the dice that are away from their places."""
    carried = {time: _carried(tracks, time) for _, time in landings if time is not None}
    costs = {track: _costs(track, landings, moments, carried) for track in tracks}
    pairs: dict[Track, int] = {}
    options = [(cost, track, index) for track in tracks for index, cost in enumerate(costs[track]) if cost < math.inf]
    for _, track, index in sorted(options, key=lambda option: option[0]):
        if track not in pairs and index not in pairs.values():
            pairs[track] = index
    dice = [landing.arrival.die for landing in landings]
    new = [
        index for index, landing in enumerate(landings) if index not in pairs.values() and landing.began_at is not None
    ]
    # Among dice that were thrown, a face like that of a die in the hand is chance.
    for track, index in list(pairs.items()):
        arrival, began_at = landings[index]
        others = [dice[other] for other in new if landings[other].began_at == began_at]
        set_down = arrival.by_hand and not any(same_tint(arrival.die.tint, other.tint) for other in others)
        if began_at is not None and track in carried[began_at] and costs[track][index] >= 0 and others and not set_down:
            del pairs[track]

    def doubtful(track: Track, index: int) -> bool:
        cost, began_at, away = max(0, costs[track][index]), landings[index].began_at, track.absence
        if began_at is None or away is None or cost >= _HANDLED_COST or track.die.gap(dice[index]) < SAME_PLACE:
            return False
        if cost >= _GLARE_COST or track.may_be_print:
            return bool(new)  # it may be one of the new dice, and the earlier one out of sight
        limit = 2 * cost + 0.7 if cost < _ERRATIC_COST else cost + _ERRATIC_COST * cost
        if any(costs[track][other] < limit and dice[other].face != dice[index].face for other in new):
            return True
        # The hand was over it for long enough to have picked it up, and thrown it with others of its set.
        of_its_set = any(same_tint(track.die.tint, dice[other].tint) for other in new)
        return of_its_set and away.touched and began_at - away.since > _RETHROW_SECONDS

    return [Match(track, landings[index].arrival, doubtful(track, index)) for track, index in pairs.items()]


def _has_stayed(track: Track, away: Absence, arrival: Arrival, now: Moment) -> bool:
    """Whether a die like it in the same place is the die itself, even if it seemed to have been taken."""
    return not away.gone or (not arrival.rolled and track.patch.matches(now.texture))


def _costs(
    track: Track, landings: Sequence[Landing], moments: Sequence[Moment], carried: Mapping[float, set[Track]]
) -> list[float]:
    """How unlikely it is that each die is this one."""
    old, away, dice = track.die, track.absence, [landing.arrival.die for landing in landings]
    assert away is not None
    # A die that was read in flight may have been misread, but not if it was sure and its like is here.
    maybe_misread = track.in_flight and not (old.sure and any(old.looks_like(die) for die in dice))
    costs, paths = [], list[float]()
    for index, (arrival, began_at) in enumerate(landings):
        die = arrival.die
        gap, same_face = old.gap(die), old.face == die.face
        tint = old.tint.distance(die.tint) if old.tint and die.tint else 0
        other_shape = old.sides != die.sides
        # A shadow changes the colour of a die that stays, but another may have knocked it away or landed on it.
        knocked_away = arrival.rolled and any(old.looks_like(each) for each in dice)
        of_the_throw = began_at is not None and any(each is not die and each.looks_like(die) for each in dice)
        displaced = tint > 3 * SAME_TINT and (knocked_away or of_the_throw)
        other_colour = displaced or (tint > 1.5 * SAME_TINT and not (same_face and gap < SAME_PLACE))
        cost = 5 * max(0, tint - SAME_TINT / 2) + _MISREAD_SHAPE_COST * other_shape
        if track.never_moved(arrival) or (track.provisional and gap < SAME_PLACE and not away.gone):
            cost = -1 + max(0, gap - SAME_PLACE)  # with a finger in the way, even its colour may have been misread
        elif (other_colour or (other_shape and old.sure and die.sure)) and not (maybe_misread and not away.out):
            was_knocked = began_at is not None and not away.touched and track not in carried[began_at]
            in_glare = not other_shape and (old.colour in GLARE_COLOURS) != (die.colour in GLARE_COLOURS)
            cost = _GLARE_COST + gap if was_knocked and in_glare else math.inf
        elif gap > 2 * SAME_PLACE and arrival.rested_at < away.since:
            cost = math.inf  # both were in sight at once
        elif same_face and gap < SAME_PLACE and _has_stayed(track, away, arrival, moments[-1]):
            cost = -1
        elif began_at is not None and track not in carried[began_at]:
            paths = paths or path_costs(old, (each.centres for each in moments if each.time >= away.since), dice)
            cost += (gap if away.touched else paths[index]) - _SAME_FACE_BONUS * same_face
        elif same_face and (arrival.handled or not arrival.rolled) and not (away.out and began_at is not None):
            cost += _HANDLED_COST + gap / 10 + away.out
        elif began_at is None and not away.out:
            cost += _TURNED_COST + gap / 10
        else:
            cost = math.inf
        costs.append(cost)
    return costs
