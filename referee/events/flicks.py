"""Tells each flick as soon as its explanation is firm, or with its runner-up once no more will be learnt."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from referee.events import AtPosts, Crossing, Doubt, Event, Play
from referee.events.brushes import Brush, Brushes
from referee.events.causes import Cause, Causes, Kind
from referee.events.contacts import Contact
from referee.events.ends import home_end
from referee.events.explanations import Explanation, explain, root_of
from referee.events.kinematics import runs_free, since_the_hand
from referee.events.linesman import Linesman
from referee.events.parameters import Parameters
from referee.events.path import Step, as_complex, as_point, unit
from referee.events.stories import INSTANT_S, Narrator, Story
from referee.events.trajectories import Move, Trajectories
from referee.table.geometry import Side
from referee.table.pieces import BALL, Piece
from referee.table.table import Table

_WEIGH_EVERY_S = 0.05
_MOST_RIVALS, _MOST_BRUSHES = 6, 4
_FEEBLE_MM = 14.0
"""A shorter move that touches nothing may be a finger settling, so the real flick is waited for."""
_MATE_WITHIN_MM = 110.0
"""A hidden team-mate this near to where a figure came into view may be the one that came."""
_IN_HAND_S = 0.3
"""A ball that has been off its place for this long, and has only now run free, was in a hand."""


@dataclass(slots=True)
class _Told:
    """How far the telling of one flick has got."""

    number: int
    t: float
    touches: list[Contact] = field(default_factory=list)
    lines: int = 0


@dataclass(frozen=True, slots=True)
class Weighing:
    """A story, and those that were weighed against it, each with its probability. The first is the best."""

    stories: Sequence[tuple[Sequence[Story], float]]
    doubted_t: float
    """The first moment at which they differ."""
    awaited: bool
    """Something that is hidden would help to choose."""

    @property
    def best(self) -> Story:
        return self.stories[0][0][0]


class Flicks:
    def __init__(
        self, history: Trajectories, table: Table, home_defends: Side, parameters: Parameters
    ) -> None:
        self._history, self._table, self._parameters, self._home_end = (
            history,
            table,
            parameters,
            home_defends,
        )
        self._causes = Causes(history, table.pitch, parameters)
        self._brushes, self._narrator = (
            Brushes(history, self._causes, table, parameters),
            Narrator(history, table),
        )
        self._numbers = itertools.count(1)
        self._known: dict[Move, Cause] = {}
        self._told: dict[Move, _Told] = {}
        """The flicks that have been struck and not yet settled, by the move that began each."""
        self._lifted_from: dict[Piece, complex] = {}
        self._linesmen: dict[Move, Linesman] = {}
        self._weighed_t = -math.inf
        self.weighings: list[Weighing] = []
        """Of all that is under way, or was told in the latest frame."""

    @property
    def told_until_t(self) -> float:
        """No event from before this is still being worked out."""
        pending = [move.path.rested_t for move in self._history.moves if move not in self._known]
        pending += [told.t for told in self._told.values()]
        now_t = self._history.t
        return max(
            min([now_t - 2 * self._parameters.hold_s, *pending]), now_t - 2 * self._parameters.patience_s, 0.0
        )

    def advance(self, *, final: bool = False) -> list[Event]:
        history = self._history
        if final:
            history.end_all()
        elif history.t - self._weighed_t < _WEIGH_EVERY_S:
            return []
        self._weighed_t, self.weighings = history.t, []
        events: list[Event] = []
        while weighings := self._weigh():
            self.weighings = self.weighings or weighings
            if (told := self._tell_next(weighings, final=final)) is None:
                break
            events += told
        return events

    # Weighing

    def _weigh(self) -> list[Weighing]:
        moves = self._history.moves
        if any(move not in moves for move in self._known):
            self._forget_old()
        pending = [move for move in moves if move not in self._known]
        if not (pending or self._told):
            return []
        groups = explain({move: self._causes.of(move) for move in pending}, self._known)
        causes = {
            **self._known,
            **{move: cause for group in groups for move, cause in group[0].causes.items()},
        }
        if self._let_go(causes):
            return self._weigh()
        stories = self._stories(causes)
        if any(self._send_vanished_ball(story) for story in stories):
            return self._weigh()
        for story in stories:
            self._watch_lines(story)
        return [self._weighing(story, causes, groups) for story in stories]

    def _forget_old(self) -> None:
        kept = {
            *self._history.moves,
            *(move for move in self._known if root_of(move, self._known) in self._told),
        }
        self._known = {move: cause for move, cause in self._known.items() if move in kept}
        self._linesmen = {move: linesman for move, linesman in self._linesmen.items() if move in kept}
        self._causes.forget_old()
        self._brushes.forget_old()

    def _let_go(self, causes: Mapping[Move, Cause]) -> bool:
        """A carried ball begins a new move once it is seen to run free, as from a scrum or a line-out."""
        for move, cause in causes.items():
            if move.piece != BALL or move in self._known or move.let_go or (cause.by and not cause.unseen):
                continue
            stretch = since_the_hand(move.path)
            hits = any(other.by is move for other in causes.values())
            if stretch and stretch.start_t - move.left_t > _IN_HAND_S and (hits or runs_free(stretch)):
                self._history.split(move, stretch)
                self._known[move] = Cause(Kind.CARRIED, 0.0)
                return True
        return False

    def _send_vanished_ball(self, story: Story) -> bool:
        """A ball that a figure ran into, and that is nowhere to be seen, has left the table or is in the net."""
        history, ball = self._history, self._history.seen.get(BALL)
        if (
            ball is None
            or not ball.vacated
            or story.kind is not Kind.FLICKED
            or any(move.path.last.t >= ball.since_t for move in history.moves_of(BALL))
        ):
            return False
        met = next((each.contact for each in self._brushes_of(story) if each.contact.other == BALL), None)
        if met is None or history.t - ball.since_t < self._parameters.patience_s * 0.8:
            return False
        origin, pitch = as_complex(ball.position.at), self._table.pitch
        way = origin + unit(origin - met.step.z) * np.arange(0, pitch.length_mm * 1.5, _FEEBLE_MM)
        way = way[
            : next(n for n, z in enumerate([*way, math.inf]) if pitch.beyond_mm(as_point(z)) > 2 * _FEEBLE_MM)
            + 1
        ]
        if history.masks and history.masks[-1][1].covers(way[:-4]).any():
            return False
        out = replace(ball.position, at=as_point(complex(way[-1])), sigma_mm=abs(way[-1] - origin) / 3)
        history.suppose(BALL, Step(max(met.t, ball.since_t) + self._parameters.hold_s, out, seen=False))
        return True

    def _stories(self, causes: Mapping[Move, Cause], flipped: Sequence[Brush] = ()) -> list[Story]:
        """Of everything still to be told, if those are the causes and those brushes go the less likely way."""
        stories: dict[Move, Story] = {}
        for move in sorted(causes, key=lambda move: causes[move].by is not None):
            root, cause = root_of(move, causes), causes[move]
            if root is move and (move in self._told or move not in self._known):
                stories[move] = self._begun(move, cause)
            elif root in stories:
                stories[root].moves.append(move)
                stories[root].contacts += [cause.contact] if cause.contact else []
            elif move not in self._known:  # What knocked it has been told, so there is nothing to add.
                stories[move] = Story(move, Kind.NOTHING, move.piece, move.left_t, [move])
        for story in stories.values():
            if story.piece.keeper and story.contacts:
                story.kind = Kind.FLICKED
        flicks = [story for story in stories.values() if story.kind is Kind.FLICKED]
        for story, brushes in [(story, list(self._brushes_of(story))) for story in flicks]:
            for brush in brushes:
                if (brush.probability > 0.5) != any(brush.contact == each.contact for each in flipped):
                    _add_brush(story, brush, flicks)
        for story in flicks:
            story.put_in_order(causes)
            story.stopped_t = min(
                max(float(self._causes.course(move).t[-1]) for move in story.moves), story.cut_t
            )
        return list(stories.values())

    def _begun(self, move: Move, cause: Cause) -> Story:
        if contact := cause.contact:
            start_t = contact.t - contact.covered_mm.value / contact.speed_mm_s
            return Story(move, Kind.FLICKED, contact.mover, start_t, [move], [contact])
        return Story(move, cause.kind, move.piece, float(self._causes.course(move).t[0]), [move])

    def _brushes_of(self, story: Story) -> Iterator[Brush]:
        for move in story.moves:
            brushes = self._brushes.of(move, self._home_end)
            yield from (each for each in brushes if story.start_t - self._parameters.hold_s < each.contact.t)

    def _watch_lines(self, story: Story) -> None:
        for move in story.moves if story.kind is Kind.FLICKED else ():
            if move.piece != BALL:
                continue
            move.unaided = story.piece == BALL
            if move not in self._linesmen:
                self._linesmen[move] = Linesman(move, self._history, self._table.pitch, self._table.camera)
            move.path.begin_at(self._causes.course(move).timing.start.value)
            self._linesmen[move].watch(self._history.t)
        self._add_lines(story)

    def _add_lines(self, story: Story) -> None:
        seen = (
            event for move in story.moves if move in self._linesmen for event in self._linesmen[move].events
        )
        story.lines = (
            [event for event in seen if story.start_t < event.t < story.cut_t]
            if story.kind is Kind.FLICKED
            else []
        )

    def _weighing(
        self, story: Story, causes: Mapping[Move, Cause], groups: Sequence[Sequence[Explanation]]
    ) -> Weighing:
        """Set against a story its rivals: those with other causes, and those with other brushes."""
        least = (1 - self._parameters.firm) / 4
        variants: list[tuple[Sequence[Story], float, float]] = [([story], 1.0, math.inf)]
        unseen = any(causes[move].unseen for move in story.moves if move not in self._known)
        awaited = unseen
        for best, *others in groups:
            for other in others[:_MOST_RIVALS]:
                changed = [move for move, cause in other.causes.items() if cause is not best.causes[move]]
                involved = any(
                    move in story.moves or other.causes[move].by in story.moves for move in changed
                )
                if involved and (odds := other.probability / best.probability) > least:
                    differs_t = min(
                        story.start_t if move is story.root else move.path.rested_t for move in changed
                    )
                    variants.append((self._stories({**causes, **other.causes}), odds, differs_t))
                    awaited |= any(other.causes[move].unseen for move in changed)
        brushes = [
            each
            for each in self._brushes_of(story)
            if story.kind is Kind.FLICKED and not self._is_told(story, each.contact)
        ]
        brushes = [each for each in brushes if each.contact.mover.team is not each.contact.other.team]
        awaited |= any(brush.awaited and brush.probability > 1 - self._parameters.firm for brush in brushes)
        doubtful = sorted(brushes, key=lambda brush: abs(brush.contact.log_weight))[:_MOST_BRUSHES]
        for count in range(1, len(doubtful) + 1):
            for flipped in itertools.combinations(doubtful, count):
                if (odds := math.exp(-sum(abs(brush.contact.log_weight) for brush in flipped))) > least:
                    variants.append(
                        (self._stories(causes, flipped), odds, min(brush.contact.t for brush in flipped))
                    )
        mine = [
            ([each for each in stories if not set(each.moves).isdisjoint(story.moves)], *rest)
            for stories, *rest in variants
        ]
        ranked, doubted_t = _by_gist(mine, self._parameters.firm)
        for stories, _ in ranked:
            for each in stories:
                self._add_lines(each)
        unsettled = story.root not in self._known and (
            self._may_be_a_mate(story) or self._may_be_a_jog(story) or self._may_be_hit(story)
        )
        return Weighing(ranked, story.start_t if unseen or unsettled else doubted_t, awaited or unsettled)

    def _may_be_hit(self, story: Story) -> bool:
        moved = story.root.path.displacement_mm > _FEEBLE_MM / 4
        return (
            moved
            and story.root.piece != BALL
            and not story.contacts
            and self._causes.may_have_been_hit(story.root)
        )

    def _may_be_a_mate(self, story: Story) -> bool:
        """Whether the figure's place is still covered, with a team-mate hidden close by."""
        history, path = self._history, story.root.path
        if story.kind is Kind.NOTHING or story.root.piece == BALL or story.root.left_t < path.steps[1].t:
            return False
        mates = (piece for piece in history.seen if piece.team is story.piece.team and piece != story.piece)
        hidden = (history.seen[mate] for mate in mates if history.last_seen_t(mate) < story.root.left_t)
        if not any(
            math.dist(mate.position.at, path.steps[1].position.at) < _MATE_WITHIN_MM for mate in hidden
        ):
            return False
        masks = history.masks_between(story.root.left_t, history.t - self._parameters.hold_s)
        return all(
            mask.visible_share(path.origin.at, path.origin.outline.mean_radius_mm) < 0.5 for _, mask in masks
        )

    def _may_be_a_jog(self, story: Story) -> bool:
        path = story.root.path
        if story.piece == BALL:  # What hit it may be slow to show that it has moved.
            return self._history.t - story.root.left_t < 2 * self._parameters.hold_s
        if story.kind is not Kind.FLICKED or story.contacts or self._history.following(story.root):
            return False
        masks = self._history.masks
        aiming = bool(masks) and masks[-1][1].distance_mm(path.last.position.at) < self._parameters.at_hand_mm
        return path.displacement_mm < _FEEBLE_MM and (
            aiming or self._history.t - path.last.t < self._parameters.next_flick_s
        )

    # Telling

    def _tell_next(self, weighings: Sequence[Weighing], *, final: bool) -> list[Event] | None:
        """The earliest thing that is still to be told, unless it has to wait."""
        for t, weighing in sorted(
            ((self._next_t(each), each) for each in weighings), key=lambda each: each[0]
        ):
            story, parameters = weighing.best, self._parameters
            quiet_s = self._history.t - max(move.path.last.t for move in story.moves)
            dead = any(isinstance(each, Crossing) and each.margin_mm.sure for each in story.lines)
            over = not story.under_way and (quiet_s > parameters.hold_s / 2 or story.cut_t < math.inf)
            waits = weighing.awaited and quiet_s < parameters.patience_s and not self._played_on(story)
            if t < weighing.doubted_t and (firm := self._tell_firm(story, t, final=final)):
                return firm
            if final or (not waits and (over or (dead and weighing.doubted_t < math.inf))):
                if (rest := self._tell_the_rest(weighing, final=final)) is not None:
                    return rest
            elif (story.kind is Kind.FLICKED and t < math.inf) or weighing.doubted_t < math.inf:
                return None
        return None

    def _played_on(self, story: Story) -> bool:
        """Whether the ball has been played again, after which what comes into view may be that play's doing."""
        stopped_t = max(move.path.last.t for move in story.moves)
        later = (
            move for move in self._history.moves_of(BALL) if move.left_t > stopped_t + self._parameters.hold_s
        )
        return any(move.path.displacement_mm > _FEEBLE_MM / 2 for move in later)

    def _next_t(self, weighing: Weighing) -> float:
        story = weighing.best
        if story.kind is Kind.CARRIED:
            return story.root.path.last.t if story.root.ended else math.inf
        if story.root not in self._told:
            return story.start_t
        untold = self._untold(story)
        return min(
            untold[0].t if untold else math.inf if story.under_way else story.stopped_t, weighing.doubted_t
        )

    def _tell_firm(self, story: Story, t: float, *, final: bool) -> list[Event]:
        """The next event of a flick that is under way. A flick that has touched nothing can wait."""
        untold = self._untold(story)
        if story.kind is not Kind.FLICKED or not untold:
            return []
        if (
            isinstance(untold[0], Contact)
            and self._history.t - untold[0].t < self._parameters.hold_s
            and not final
        ):
            return []
        if story.root not in self._told:
            return [self._strike(story)]
        return [self._write(story, untold[0])]

    def _tell_the_rest(self, weighing: Weighing, *, final: bool) -> list[Event] | None:
        (_, probability), *rivals = weighing.stories
        story = weighing.best
        after = self._history.following(story.root)
        if (
            story.kind is Kind.CARRIED
            and story.root.lost
            and not final
            and (after is None or after not in self._known)
        ):
            # It may still be in the hand. What it does next will show.
            self._lifted_from.setdefault(story.piece, story.root.path.steps[0].z)
            self._settle(story)
            return []
        doubted = bool(rivals)
        seen = not (weighing.awaited and not doubted) and not (
            final and any(move.lost for move in story.moves)
        )
        told = self._told.get(story.root)
        number = told.number if told else next(self._numbers) if doubted or story.kind is Kind.FLICKED else 0
        runner_up = self._drafted(rivals[0][0], story, number, seen=seen) if doubted else []
        best = self._drafted([story], story, number, seen=seen)
        if story.kind is Kind.FLICKED and not told:
            self._note_ends(story)
        self._lifted_from.pop(story.piece, None)
        self._settle(story)
        if not doubted or not (best or runner_up):
            return list(best)
        share = max(probability, 0.5)
        return [
            Doubt(min(event.t for event in (*best, *runner_up)), number, share, len(best), tuple(runner_up)),
            *best,
        ]

    def _drafted(self, stories: Sequence[Story], best: Story, number: int, *, seen: bool) -> list[Play]:
        """All that is still to be told of those stories. The one that stands for `best` takes its number."""
        events: list[Play] = []
        flicks = [story for story in stories if story.kind is Kind.FLICKED]
        heir = next((story for story in flicks if story.root is best.root), flicks[0] if flicks else None)
        for story in sorted(stories, key=lambda story: story.start_t):
            if story.kind is Kind.CARRIED:
                events += self._narrator.placed(
                    story, self._lifted_from.get(story.piece, story.root.path.steps[0].z)
                )
            elif story.kind is Kind.FLICKED and (story is heir or story.root not in self._told):
                flick, told = number if story is heir else next(self._numbers), self._told.get(story.root)
                own: list[Play] = [] if told else [self._narrator.struck(story, flick)]
                for each in self._untold(story):
                    own.append(
                        self._narrator.touch(story, each, flick)
                        if isinstance(each, Contact)
                        else replace(each, flick=flick)
                    )
                t = max([story.stopped_t, told.t if told else story.start_t, *(event.t for event in own)])
                whole = seen and not any(
                    move.lost for move in story.moves if move.piece in (BALL, story.piece)
                )
                events += [*own, self._narrator.settled(story, flick, t, seen=whole)]
        return events

    def _untold(self, story: Story) -> list[Contact | Crossing | AtPosts]:
        told = self._told.get(story.root)
        contacts = (each for each in story.contacts if not self._is_told(story, each))
        return sorted([*contacts, *story.lines[told.lines if told else 0 :]], key=lambda each: each.t)

    def _is_told(self, story: Story, contact: Contact) -> bool:
        """Its time shifts as more is seen, so it is known by who touched, and by what they have touched since."""
        told, pair = self._told.get(story.root), {contact.mover, contact.other}
        same = [each for each in told.touches if {each.mover, each.other} == pair] if told else []
        earlier = [
            each
            for each in story.contacts
            if {each.mover, each.other} == pair and each.t < contact.t - self._parameters.hold_s / 4
        ]
        return len(same) > len(earlier)

    def _strike(self, story: Story) -> Play:
        told = self._told[story.root] = _Told(next(self._numbers), story.start_t)
        self._known[story.root] = Cause(Kind.FLICKED, 0.0)
        self._note_ends(story)
        story.root.path.begin_at(story.start_t)
        return self._narrator.struck(story, told.number)

    def _write(self, story: Story, draft: Contact | Crossing | AtPosts) -> Play:
        told = self._told[story.root]
        told.t = max(told.t, draft.t)
        if not isinstance(draft, Contact):
            told.lines += 1
            return replace(draft, flick=told.number)
        told.touches.append(draft)
        mover = next((move for move in story.moves if move.piece == draft.mover), story.root)
        event = self._narrator.touch(story, draft, told.number)
        mover.path.bend(draft.step)
        for move in story.moves:
            if move.piece == draft.other and move not in self._known and not draft.other_was_moving:
                self._known[move] = Cause(Kind.KNOCKED, 0.0, draft, mover)
                move.path.begin_at(draft.t)
                break
        return event

    def _is_unseen(self, story: Story) -> bool:
        """Whether its figure has made no move that was seen."""
        history, piece = self._history, story.piece
        return (
            piece != story.root.piece
            and piece in history.seen
            and history.hidden(piece)
            and not history.unfinished(piece)
        )

    def _note_ends(self, story: Story) -> None:
        self._home_end = home_end(self._history.layout(story.start_t)) or self._home_end

    def _settle(self, story: Story) -> None:
        self._told.pop(story.root, None)
        kind, causes = story.kind, self._causes
        if story.lines or (kind is Kind.CARRIED and story.piece == BALL):
            causes.setting_out = True
        elif kind is Kind.FLICKED and story.contacts and any(move.piece == BALL for move in story.moves):
            causes.setting_out = False
        for move in story.moves:
            self._known.setdefault(move, Cause(kind, 0.0))
            if story.taken_by and move.piece == BALL:
                later, contact = story.taken_by
                self._known[move] = Cause(Kind.KNOCKED, 0.0, contact, later)
            if kind is Kind.FLICKED and move.ended:
                self._causes.friction.learn(move)
        if self._is_unseen(story):
            self._known[self._history.suppose(story.piece, story.contacts[0].step)] = Cause(kind, 0.0)


def _add_brush(story: Story, brush: Brush, flicks: Sequence[Story]) -> None:
    """Between two flicks' pieces it belongs to the later flick, which takes over the ball if that is one."""
    other = next((each for each in flicks if brush.other_move in each.moves), story)
    earlier, later = sorted((story, other), key=lambda each: each.start_t)
    later.contacts.append(brush.contact)
    if later is not story and brush.move.piece == BALL and brush.move not in later.moves:
        later.moves.append(brush.move)
        earlier.cut_t, earlier.taken_by = brush.contact.t - INSTANT_S, (later.root, brush.contact)


def _by_gist(
    variants: Sequence[tuple[Sequence[Story], float, float]], firm: float
) -> tuple[list[tuple[Sequence[Story], float]], float]:
    """Pool the variants that come to the same thing, and say when the first that matters departs from the best.

    The runner-up is the likeliest with another upshot, if there is one, since the rules can hold only one.
    """
    total = sum(odds for _, odds, _ in variants)
    pools: dict[tuple[object, ...], dict[tuple[object, ...], list[tuple[Sequence[Story], float, float]]]] = {}
    for variant in variants:
        told = [story for story in variant[0] if story.kind is not Kind.NOTHING]
        pool = pools.setdefault(tuple(story.upshot for story in told), {})
        pool.setdefault(tuple(story.gist for story in told), []).append(variant)

    def pooled(alike: Sequence[tuple[Sequence[Story], float, float]]) -> tuple[Sequence[Story], float]:
        return max(alike, key=lambda each: each[1])[0], sum(odds for _, odds, _ in alike) / total

    own, *others = pools.values()
    same, *nearly = own.values()
    rivals = [pooled([each for alike in pool.values() for each in alike]) for pool in others]
    rivals = [each for each in rivals if each[1] > 1 - firm]
    best = variants[0][0], pooled([each for alike in own.values() for each in alike] if rivals else same)[1]
    rivals = rivals or [each for each in map(pooled, nearly) if each[1] > 1 - firm]
    doubts = [t for variant in variants if variant not in same and rivals for t in variant[2:]]
    return [best, *sorted(rivals, key=lambda each: -each[1])], min(doubts, default=math.inf)
