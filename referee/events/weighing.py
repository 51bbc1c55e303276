"""Weighs each story against its rivals, and says whether waiting would help to choose."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.events.assembly import Assembler
from referee.events.brushes import Brush
from referee.events.causes import Cause, CauseKind, Causes
from referee.events.explanations import Explanation, explain
from referee.events.moves import Move
from referee.events.parameters import Parameters
from referee.events.segmentation import AIM_SHOWS_MM, FAINT_MM, between_flicks
from referee.events.stories import Progress, Story
from referee.events.trajectories import Trajectories
from referee.events.unseen_ball import let_go, send_off_the_pitch
from referee.table import BALL, Pitch

_MOST_RIVALS, _MOST_BRUSHES = 6, 4
"""How many other causes, and doubtful brushes, are tried for one story."""
_SLIGHTEST_ODDS = 0.005
_FEEBLE_MM = 14.0
"""A shorter move that touches nothing may be a finger settling, so the real flick is waited for."""
_KNOCKED_MM = 3.5
"""A figure that goes less far makes no flick, whether or not something hidden hit it."""
_MATE_WITHIN_MM = 110.0
"""A hidden team-mate this near to where a figure came into view may be the one that came."""


@dataclass(frozen=True, slots=True)
class Weighing:
    """A story and its rivals, with their probabilities."""

    stories: Sequence[tuple[Sequence[Story], float]]
    """The best story, and then what each rival has in its place, each with its probability."""
    doubted_t: float
    """The first moment of which it is too soon to speak."""
    awaited: bool
    """Something that is hidden would help to choose."""
    aiming: bool = False
    """It is only a finger taking aim, which is worth waiting longer for."""

    @property
    def best(self) -> Story:
        return self.stories[0][0][0]

    @property
    def runner_up(self) -> Sequence[Story]:
        return self.stories[1][0] if len(self.stories) > 1 else ()


class Weigher:
    """Ranks the hypotheses for every move that has yet to be reported."""

    def __init__(
        self,
        history: Trajectories,
        causes: Causes,
        assembler: Assembler,
        progress: Progress,
        pitch: Pitch,
        parameters: Parameters,
    ) -> None:
        self._history, self._causes, self._assembler = history, causes, assembler
        self._told, self._pitch, self._parameters = progress, pitch, parameters

    def weigh(self) -> list[Weighing]:
        """A weighing of each story that is still to be told."""
        history, told, assembler = self._history, self._told, self._assembler
        pending = [move for move in history.moves if move not in told.causes]
        if not (pending or told.flicks):
            return []
        groups = explain({move: self._causes.of(move) for move in pending}, told.causes)
        causes = told.causes | {move: cause for best, *_ in groups for move, cause in best.causes.items()}
        if carry := next((move for move in pending if let_go(move, causes, history)), None):
            told.causes[carry] = Cause(CauseKind.CARRIED, 0.0)
            return self.weigh()
        if self._part_two_flicks(pending, causes):
            return self.weigh()
        stories = assembler.stories(causes)
        if any(send_off_the_pitch(assembler.brushes(story), history, self._pitch) for story in stories):
            return self.weigh()
        for story in stories:
            assembler.watch_lines(story)
        return [self._weighing(story, causes, groups) for story in stories]

    def _part_two_flicks(self, pending: Sequence[Move], causes: Mapping[Move, Cause]) -> bool:
        """Part a figure's move that played the ball out of sight, and was then flicked again."""
        balls = [move for move in pending if move.piece == BALL]
        for ball, after in itertools.zip_longest(balls, balls[1:]):
            by, contact = causes[ball].by, causes[ball].contact
            if by is None or contact is None or by not in pending:
                continue
            replayed = after is not None and causes[after].by is by
            replayed_t = self._causes.course(after).timing.start.value if replayed else -math.inf
            if pause := between_flicks(by, contact.step, ball, replayed_t):
                self._history.part(by, *pause)
                return True
        return False

    def _weighing(
        self, story: Story, causes: Mapping[Move, Cause], groups: Sequence[Sequence[Explanation]]
    ) -> Weighing:
        others = list(_rivals(story, groups))
        brushes = [
            brush
            for brush in self._assembler.brushes(story)
            if brush.contact.between_sides and not self._told.is_told(story, brush.contact)
        ]
        variants = [
            *self._with_other_causes(story, causes, others),
            *self._with_other_brushes(story, causes, brushes),
        ]
        ranked, doubted_t = _pooled([_Variant([story], 1.0, math.inf), *variants], self._parameters.firm)
        if self._is_too_soon(story, causes):
            return Weighing(ranked, story.start_t, awaited=True, aiming=self._may_be_a_jog(story))
        hidden = any(cause.unseen for changes, _ in others for cause in changes.values())
        passed = any(brush.awaited and brush.probability > 1 - self._parameters.firm for brush in brushes)
        return Weighing(ranked, doubted_t, hidden or passed)

    def _with_other_causes(
        self, story: Story, causes: Mapping[Move, Cause], others: Iterable[tuple[Mapping[Move, Cause], float]]
    ) -> Iterator[_Variant]:
        for changes, odds in others:
            differs_t = min(story.start_t if move is story.root else move.path.rested_t for move in changes)
            yield _Variant(
                _in_place_of(story, self._assembler.stories({**causes, **changes})), odds, differs_t
            )

    def _with_other_brushes(
        self, story: Story, causes: Mapping[Move, Cause], brushes: Iterable[Brush]
    ) -> Iterator[_Variant]:
        doubtful = sorted(brushes, key=lambda brush: abs(brush.contact.log_weight))[:_MOST_BRUSHES]
        for count in range(1, len(doubtful) + 1):
            for flipped in itertools.combinations(doubtful, count):
                odds = math.exp(-sum(abs(brush.contact.log_weight) for brush in flipped))
                if odds > _SLIGHTEST_ODDS:
                    stories = _in_place_of(story, self._assembler.stories(causes, flipped))
                    yield _Variant(stories, odds, min(brush.contact.t for brush in flipped))

    def _is_too_soon(self, story: Story, causes: Mapping[Move, Cause]) -> bool:
        """Whether even who began it may yet prove otherwise."""
        if any(causes[move].unseen for move in story.moves if move not in self._told.causes):
            return True
        if story.root in self._told.causes:
            return False
        if story.root.piece == BALL:  # What hit it may be slow to show that it has moved.
            return self._history.t - story.root.left_t < 2 * self._parameters.hold_s
        alone = not story.contacts and story.root.path.displacement_mm > _KNOCKED_MM
        return (
            self._may_be_mistaken(story)
            or self._may_be_a_jog(story)
            or self._may_have_been_set_down(story)
            or (alone and self._causes.may_have_been_hit(story.root))
        )

    def _may_be_mistaken(self, story: Story) -> bool:
        """Whether the figure's place is still covered, and what came out may be a team-mate or a sleeve."""
        history, move = self._history, story.root
        origin, first = move.path.origin, move.path.steps[1]
        if story.kind is CauseKind.NOTHING or move.left_t < first.t:
            return False
        mates = (piece for piece in history.seen if piece.team is move.piece.team and piece != move.piece)
        hidden = (history.last_known(mate).position for mate in mates if history.last_seen_t(mate) < first.t)
        faint = not story.contacts and first.position.sigma_mm > FAINT_MM
        if not (faint or any(math.dist(mate.at, first.position.at) < _MATE_WITHIN_MM for mate in hidden)):
            return False
        masks = history.masks_between(move.left_t, history.t - self._parameters.hold_s)
        return all(mask.visible_share(origin.at, origin.outline.mean_radius_mm) < 0.5 for _, mask in masks)

    def _may_have_been_set_down(self, story: Story) -> bool:
        """Whether the figure left its place well before a ball that has yet to show which way it is going."""
        balls = (move for move in story.moves if move.piece == BALL and not move.ended)
        return any(
            ball.path.displacement_mm < AIM_SHOWS_MM
            and story.root.left_t + self._parameters.hold_s < ball.path.rested_t
            and story.root.path.steps[1].t > ball.path.rested_t
            for ball in balls
        )

    def _may_be_a_jog(self, story: Story) -> bool:
        history, path = self._history, story.root.path
        feeble = story.kind is CauseKind.FLICKED and not story.contacts and path.displacement_mm < _FEEBLE_MM
        if not feeble or story.piece == BALL or history.following(story.root):
            return False
        aiming = any(
            mask.distance_mm(path.last.position.at) < self._parameters.at_hand_mm
            for _, mask in history.masks_between(history.t, history.t)
        )
        return aiming or history.t - path.last.t < self._parameters.next_flick_s


class _Variant(NamedTuple):
    stories: Sequence[Story]
    odds: float
    """Against the best."""
    differs_t: float


def _rivals(
    story: Story, groups: Sequence[Sequence[Explanation]]
) -> Iterator[tuple[dict[Move, Cause], float]]:
    """The causes that each other explanation changes, if that bears on this story, and its odds."""
    for best, *others in groups:
        for other in others[:_MOST_RIVALS]:
            changes = {move: cause for move, cause in other.causes.items() if cause is not best.causes[move]}
            odds = other.probability / best.probability
            if odds > _SLIGHTEST_ODDS and any(
                move in story.moves or cause.by in story.moves for move, cause in changes.items()
            ):
                yield changes, odds


def _in_place_of(story: Story, stories: Iterable[Story]) -> list[Story]:
    return [each for each in stories if not set(each.moves).isdisjoint(story.moves)]


def _pooled(variants: Sequence[_Variant], firm: float) -> tuple[list[tuple[Sequence[Story], float]], float]:
    """Pool the variants that come to the same thing, and say when the first departs from the best.

    The rules are given one runner-up, so variants with another upshot hide those that differ only in detail.
    """
    total = sum(variant.odds for variant in variants)
    for feature in (Story.upshot, Story.gist):
        pools: dict[tuple[object, ...], list[_Variant]] = {}
        for variant in variants:
            key = tuple(feature(story) for story in variant.stories if story.kind is not CauseKind.NOTHING)
            pools.setdefault(key, []).append(variant)
        best, *others = (
            (max(pool, key=lambda each: each.odds).stories, sum(each.odds for each in pool) / total)
            for pool in pools.values()
        )
        if rivals := sorted((each for each in others if each[1] > 1 - firm), key=lambda each: -each[1]):
            return [(variants[0].stories, best[1]), *rivals], min(variant.differs_t for variant in variants)
    return [(variants[0].stories, best[1])], math.inf
