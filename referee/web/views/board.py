"""What the pages show of a live match. What flickers is rounded, so that it is not taken for news."""

import math
import re

from referee.app.live.board import Board, Ghost, MatchBoard, Measurements
from referee.app.live.session import Session
from referee.match.scoresheet import Worded
from referee.rules import NOTICES, CallKind, Input, InputKind, State, in_words
from referee.rules.engine.periods import winner
from referee.rules.engine.phases import OpenPlay, Phase, Restart
from referee.rules.football.fouls import TOUCHES_RUNNING
from referee.rules.wording import RESTART_NAMES
from referee.table import Piece, Position, Team
from referee.web.views import View, mm, point
from referee.web.views.table import look_view, table_view

CARDS = frozenset({InputKind.YELLOW_CARD, InputKind.ORANGE_CARD, InputKind.RED_CARD})


def scoreboard_view(board: Board) -> View:
    """What anybody on the network may see: no more than a spectator could read off a scoreboard."""
    if (match := board.match) is None:
        return {"match": None}
    return {"match": {**standing_view(match), "call": match.on_show.words if match.on_show else None}}


def standing_view(match: MatchBoard) -> View:
    state = match.state
    return {
        "teams": {team: {"name": match.names[team], **look_view(match.table.kits[team])} for team in Team},
        "score": {team: state.score[team] for team in Team},
        "shots": [{"team": shot.team, "scored": bool(shot.scored)} for shot in state.shots],
        "clock": _clock(match),
        "phase": re.sub(r"\B([A-Z])", r"_\1", type(state.phase).__name__).lower(),
        "team": state.phase.team,
        "over": match.over,
        "winner": winner(state) if match.over else None,
        "paused": state.paused,
    }


def _clock(match: MatchBoard) -> View:
    """The clock in whole seconds, so that a still table is news only once a second."""
    state, clock = match.state, match.state.clock
    return {
        "period": clock.period + 1,
        "name": state.period.name,
        "periods": [period.name for period in state.rules.timing.periods],
        "played_s": int(clock.played_s(match.t)),
        "length_s": round(state.period.length_s),
        "added_s": round(clock.added_s),
        "running": clock.running,
        "timed": clock.timed,
    }


def offers_view(state: State, t: float) -> View:
    return {
        "declarations": {team: _declarations(state, t, team) for team in Team},
        "awards": _awards(state, t),
    }


def _declarations(state: State, t: float, team: Team) -> list[InputKind]:
    scene = state.scene(state.stand_in(t, team))
    return [
        kind
        for kind, listen in state.rules.told.items()
        if kind not in CARDS and listen(scene, Input(t, kind, team)) is not None
    ]


def _awards(state: State, t: float) -> list[View]:
    rules, scene = state.rules, state.scene_at(t)
    names = {**RESTART_NAMES, **rules.terms}
    return [
        {"award": kind, "name": names.get(kind, kind.replace("_", " "))}
        for kind in CallKind
        if kind not in NOTICES and rules.follows(scene, kind, state.phase.team, scene.ball_at) is not None
    ]


def seen(match: MatchBoard) -> str:
    """A token that changes with each ruling and each input, and so with what an overrule would hit."""
    rulings = (decision.number for decision, _ in match.calls if decision.call.kind not in NOTICES)
    return f"{max(rulings, default=0)}.{match.told}"


class BoardView:
    """Everything that a paired phone shows."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._offers: tuple[State, View] | None = None

    def __call__(self, board: Board) -> View:
        camera, frame = board.camera, self._session.feed.latest
        return {
            "camera": {
                "state": camera.state,
                "fps": round(camera.fps),
                "dropped": camera.dropped,
                "complaint": camera.complaint,
                "size": frame.size_px if frame else None,
            },
            "warnings": board.warnings,
            "settings": board.settings.model_dump(mode="json", include={"manner", "tape", "fixture"}),
            "table": table_view(board.table) if board.table else None,
            "match": self._match(board.match) if board.match else None,
        }

    def _match(self, match: MatchBoard) -> View:
        state, question, declared = match.state, match.question, match.state.ledger.declaration
        if self._offers is None or self._offers[0] is not state:
            self._offers = state, offers_view(state, match.t)
        asked = question and Worded(question, in_words(question.call, match.names, state.rules.terms))
        return {
            "name": match.name,
            "seen": seen(match),
            "table": table_view(match.table)["id"],
            "game": match.table.game,
            "rules": state.rules.name,
            **standing_view(match),
            **_phase(state.phase),
            "home_attacks": int(state.home_attacks),
            "blind": state.blind,
            "prompt": {"words": match.prompt.words, "team": match.prompt.team},
            "calls": [self._call(match, worded) for worded in match.calls],
            "on_show": self._call(match, match.on_show) if match.on_show else None,
            "question": self._call(match, asked) if asked else None,
            "pieces": [_piece(piece, position) for piece, position in match.layout.items()],
            "ghosts": [_ghost(ghost) for ghost in match.ghosts],
            "declared": {"team": declared.team, "input": declared.kind} if declared else None,
            **self._offers[1],
        }

    def _call(self, match: MatchBoard, worded: Worded) -> View:
        number, call = worded.decision.number, worded.decision.call
        return {
            "number": number,
            "t": round(float(call.t), 2),
            "kind": call.kind,
            "team": call.team,
            "sure": bool(call.sure),
            "notice": call.kind in NOTICES,
            "overruled": call.amends is not None,
            "rule": call.rule,
            "reason": call.reason,
            "words": worded.words,
            "at": point(call.at),
            "margin_mm": mm(call.margin_mm),
            "gap_mm": mm(call.gap_mm),
            "has_picture": self._session.pictures.has(match.name, number),
        }


def measurements_view(measured: Measurements) -> View:
    return {
        "gaps": [
            {"piece": piece.name, "team": piece.team, "gap_mm": mm(gap.value), "sigma_mm": mm(gap.sigma)}
            for piece, gap in sorted(measured.gaps_mm.items(), key=lambda each: each[1].value)
        ],
        "offside_x_mm": mm(measured.offside_x_mm),
        "attackers": measured.attackers,
        "towards": int(measured.towards),
    }


def _phase(phase: Phase) -> View:
    dribble = phase.dribble if isinstance(phase, OpenPlay) else None
    return {
        "restart": phase.kind if isinstance(phase, Restart) else None,
        "flicks": {"used": dribble.touches, "of": TOUCHES_RUNNING} if dribble else None,
    }


def _piece(piece: Piece, position: Position) -> View:
    return {
        "name": piece.name,
        "team": piece.team,
        "keeper": bool(piece.keeper),
        "x": round(position.at.x),
        "y": round(position.at.y),
        "long": mm(position.outline.long_mm),
        "short": mm(position.outline.short_mm),
        "heading": round(math.degrees(position.heading_rad)),
    }


def _ghost(ghost: Ghost) -> View:
    piece, (x, y) = ghost.piece, ghost.at
    return {"piece": piece.name, "team": piece.team, "x": round(x), "y": round(y), "there": ghost.there}
