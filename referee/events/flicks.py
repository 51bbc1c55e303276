"""Tells each flick as soon as its explanation is firm, or with its runner-up once no more will be learnt."""

import itertools
import math
from collections.abc import Sequence

from referee.events import AtPosts, Crossing, Doubt, Event, Play
from referee.events.assembly import Assembler
from referee.events.causes import Cause, CauseKind, Causes
from referee.events.contacts import Contact
from referee.events.moves import PLAYED_MM, Move
from referee.events.narrator import Narrator
from referee.events.parameters import Parameters
from referee.events.stories import OpenFlick, Progress, Story
from referee.events.trajectories import Trajectories
from referee.events.weighing import Weigher, Weighing
from referee.table import BALL, Piece, Team
from referee.table.table import Table

_WEIGH_EVERY_S = 0.05


class Flicks:
    """Decides when each flick is reported, and keeps count of what has been."""

    def __init__(self, history: Trajectories, table: Table, parameters: Parameters) -> None:
        self._history, self._parameters = history, parameters
        self._told, self._causes = Progress(), Causes(history, table.pitch, parameters)
        self._assembler = Assembler(history, self._causes, self._told, table, parameters)
        self._weigher = Weigher(history, self._causes, self._assembler, self._told, table.pitch, parameters)
        self._narrator = Narrator(history, table)
        self._numbers = itertools.count(1)
        self._in_hand: dict[Piece, tuple[complex, Move]] = {}
        """For each carry that went out of sight: where it began, and its latest part."""
        self._weighed_t = -math.inf
        self._flicked_last: Team | None = None
        self.weighings: list[Weighing] = []
        """Of all that is under way, or was told in the latest frame."""

    @property
    def told_until_t(self) -> float:
        """The time before which no event is still being worked out."""
        now_t, parameters = self._history.t, self._parameters
        pending = [move.path.rested_t for move in self._history.moves if move not in self._told.causes]
        pending += [flick.t for flick in self._told.flicks.values()]
        return max(min([now_t - 2 * parameters.hold_s, *pending]), now_t - 2 * parameters.patience_s, 0.0)

    def advance(self, *, final: bool = False) -> list[Event]:
        """The events that are now ready. `final` tells everything as it stands, for when the pictures end."""
        history = self._history
        if final:
            history.end_all()
        elif history.t - self._weighed_t < _WEIGH_EVERY_S:
            self._assembler.keep_watch()
            return []
        if not set(history.moves).issuperset(self._told.causes):
            self._told.keep_only(history.moves)
            for cache in (self._causes, self._assembler):
                cache.keep_only({*history.moves, *self._told.causes})
        self._weighed_t, self.weighings = history.t, []
        events: list[Event] = []
        while weighings := self._weigher.weigh():
            self.weighings = self.weighings or weighings
            if (told := self._tell_next(weighings, final=final)) is None:
                break
            events += told
        if final:
            self._in_hand.clear()
        return events

    def _tell_next(self, weighings: Sequence[Weighing], *, final: bool) -> list[Event] | None:
        """The earliest thing that is still to be told, unless it has to wait."""
        for weighing in sorted(weighings, key=self._next_t):
            story, t = weighing.best, self._next_t(weighing)
            met = any(story.piece in each.pair for other in weighings for each in other.best.contacts)
            if t < weighing.doubted_t and (firm := self._tell_firm(story, met=met, final=final)):
                return firm
            if final or self._is_ripe(weighing):
                return self._tell_the_rest(weighing, self._bound_up_with(weighing, weighings), final=final)
            if (story.kind is CauseKind.FLICKED and t < math.inf) or weighing.doubted_t < math.inf:
                return None
        return None

    def _next_t(self, weighing: Weighing) -> float:
        story = weighing.best
        if story.kind is CauseKind.CARRIED:
            return story.root.path.last.t if story.root.ended else math.inf
        if story.root not in self._told.flicks:
            return story.start_t
        if untold := self._told.untold(story):
            return min(untold[0].t, weighing.doubted_t)
        return min(math.inf if story.under_way else story.stopped_t, weighing.doubted_t)

    def _is_ripe(self, weighing: Weighing) -> bool:
        """Whether no more will be learnt. A doubt does not hold up a ball that is out."""
        story, parameters = weighing.best, self._parameters
        quiet_s = self._history.t - story.last_seen_t
        over_t = story.last_seen_t + parameters.hold_s
        later = (move for move in self._history.moves_of(BALL) if move.left_t > over_t)
        # Once the ball has been played again, what comes into view may be that play's doing.
        played_on = any(move.path.displacement_mm > PLAYED_MM for move in later)
        # What seems no flick may be part of one whose figure has yet to come to rest.
        unfinished = story.kind is not CauseKind.FLICKED and any(
            each.under_way for each in weighing.runner_up
        )
        awaited = weighing.awaited or unfinished
        if awaited and quiet_s < parameters.patience_s * (1 + weighing.aiming) and not played_on:
            return False
        out = any(isinstance(each, Crossing) and each.margin_mm.sure for each in story.lines)
        over = not story.under_way and (quiet_s > parameters.hold_s / 2 or story.cut_t < math.inf)
        return over or (out and weighing.doubted_t < math.inf)

    def _tell_firm(self, story: Story, *, met: bool, final: bool) -> list[Event]:
        """The next event of a flick that is under way. One that has `met` nothing can wait."""
        first = next(iter(self._told.untold(story)), None)
        fresh = isinstance(first, Contact) and self._history.t - first.t < self._parameters.hold_s
        if story.kind is not CauseKind.FLICKED or (fresh and not final):
            return []
        if story.root not in self._told.flicks:
            return [*self._set_down(story), self._strike(story)] if first or met else []
        return [self._tell(story, first)] if first else []

    def _strike(self, story: Story) -> Play:
        flick = self._told.flicks[story.root] = OpenFlick(next(self._numbers), story.start_t)
        self._told.causes[story.root] = Cause(CauseKind.FLICKED, 0.0)
        story.root.path.begin_at(story.start_t)
        return self._narrator.struck(story, flick.number)

    def _tell(self, story: Story, incident: Contact | Crossing | AtPosts) -> Play:
        flick = self._told.flicks[story.root]
        flick.t = max(flick.t, incident.t)
        event = self._narrator.incident(story, incident, flick.number)
        if not isinstance(incident, Contact):
            flick.lines += 1
            return event
        flick.touches.append(incident)
        mover = next((move for move in story.moves if move.piece == incident.mover), story.root)
        mover.path.bend(incident.step)
        sent = (
            move for move in story.moves if move.piece == incident.other and move not in self._told.causes
        )
        if not incident.other_was_moving and (move := next(sent, None)):
            self._told.causes[move] = Cause(CauseKind.KNOCKED, 0.0, incident, mover)
            move.path.begin_at(incident.t)
        return event

    def _bound_up_with(self, weighing: Weighing, weighings: Sequence[Weighing]) -> list[Story]:
        """The finished carries that the runner-up takes for part of a flick.

        They are told with the best explanation. Told after the doubt, they would follow the runner-up too.
        """
        moves = {move for story in weighing.runner_up for move in story.moves}
        others = (each.best for each in weighings if each is not weighing)
        carries = (story for story in others if story.kind is CauseKind.CARRIED)
        return [story for story in carries if story.root in moves and story.root.found_t < math.inf]

    def _tell_the_rest(self, weighing: Weighing, carries: Sequence[Story], *, final: bool) -> list[Event]:
        (_, probability), *rivals = weighing.stories
        story = weighing.best
        if story.kind is CauseKind.CARRIED and story.root.found_t == math.inf and not final:
            # It may still be in the hand. What it does next will show.
            self._in_hand[story.piece] = self._lifted_from(story), story.root
            self._settle(story)
            return []
        placed = self._set_down(story)
        cut_short = final and any(move.lost for move in story.moves)
        waiting = weighing.awaited and not rivals
        seen = not (cut_short or waiting or self._may_follow_a_hidden_play(story))
        flick = self._told.flicks.get(story.root)
        number = (
            flick.number if flick else next(self._numbers) if rivals or story.kind is CauseKind.FLICKED else 0
        )
        runner_up = self._drafted(weighing.runner_up, story, number, seen=seen)
        best = self._drafted([story, *carries], story, number, seen=seen)
        for each in (story, *carries):
            self._in_hand.pop(each.piece, None)
            self._settle(each)
        if not rivals or not (best or runner_up):
            return [*placed, *best]
        t = min(event.t for event in (*best, *runner_up))
        return [*placed, Doubt(t, number, max(probability, 0.5), len(best), tuple(runner_up)), *best]

    def _may_follow_a_hidden_play(self, story: Story) -> bool:
        """Whether a side seems to go twice while the ball is hidden, so that the other may have played."""
        twice = story.piece.team is self._flicked_last and not any(each.with_ball for each in story.contacts)
        return twice and BALL in self._history.seen and self._history.last_seen_t(BALL) < story.start_t

    def _drafted(self, stories: Sequence[Story], best: Story, number: int, *, seen: bool) -> list[Play]:
        """All that is still to be told of those stories. The one that stands for `best` takes its number."""
        events: list[Play] = []
        flicks = [story for story in stories if story.kind is CauseKind.FLICKED]
        fresh = [story for story in flicks if story.root not in self._told.flicks]
        heir = next((story for story in flicks if story.root is best.root), fresh[0] if fresh else None)
        for story in sorted(stories, key=lambda story: story.start_t):
            if story.kind is CauseKind.CARRIED:
                events += self._narrator.placed(story.root, self._lifted_from(story))
            elif story is heir or story in fresh:
                events += self._drafted_flick(
                    story, number if story is heir else next(self._numbers), seen=seen
                )
        return events

    def _drafted_flick(self, story: Story, number: int, *, seen: bool) -> list[Play]:
        begun = self._told.flicks.get(story.root)
        events: list[Play] = [] if begun else [self._narrator.struck(story, number)]
        events += [self._narrator.incident(story, each, number) for each in self._told.untold(story)]
        t = max([story.stopped_t, begun.t if begun else story.start_t, *(event.t for event in events)])
        lost = any(move.lost for move in story.moves if move.piece in (BALL, story.piece))
        return [*events, self._narrator.settled(story, number, t, seen=seen and not lost)]

    def _lifted_from(self, story: Story) -> complex:
        return self._in_hand[story.piece][0] if story.piece in self._in_hand else story.root.path.steps[0].z

    def _set_down(self, story: Story) -> list[Play]:
        """The placing of a piece where it was last seen in a hand, unless it is carried on, or tossed."""
        if story.kind is CauseKind.CARRIED or story.root.unaided or story.piece not in self._in_hand:
            return []
        lifted_from, carry = self._in_hand.pop(story.piece)
        return self._narrator.placed(carry, lifted_from)

    def _settle(self, story: Story) -> None:
        history, told = self._history, self._told
        told.flicks.pop(story.root, None)
        for move in story.moves:
            told.causes.setdefault(move, Cause(story.kind, 0.0))
            if story.taken_by and move.piece == BALL:
                later, contact = story.taken_by
                told.causes[move] = Cause(CauseKind.KNOCKED, 0.0, contact, later)
        unseen = (
            story.piece != story.root.piece and story.piece in history.seen and history.hidden(story.piece)
        )
        if unseen and not history.unfinished(story.piece):
            told.causes[history.suppose(story.piece, story.contacts[0].step)] = Cause(story.kind, 0.0)
        self._learn_from(story)

    def _learn_from(self, story: Story) -> None:
        with_ball = any(move.piece == BALL for move in story.moves)
        if story.lines or (story.kind is CauseKind.CARRIED and not story.root.lay_fallen):
            self._causes.setting_out = True
        elif story.contacts and with_ball:
            self._causes.setting_out = False
        if story.kind is CauseKind.FLICKED:
            self._flicked_last = story.piece.team
            for move in story.moves:
                self._causes.friction.learn(move)
