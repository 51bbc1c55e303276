"""What the pages show of a live match. What flickers is rounded, so that it is not taken for news."""

import math
import re

from referee.app.live.board import Board, Ghost, MatchBoard, Measurements
from referee.app.live.pictures import has_picture
from referee.app.live.session import Session
from referee.match.ports import Decision
from referee.rules import (
    NOTICES,
    Call,
    CallKind,
    Input,
    InputKind,
    Reason,
    State,
    Trait,
    in_words,
    is_ruling,
    step,
)
from referee.rules.engine.periods import cut_short, winner
from referee.rules.engine.phases import Interval, OpenPlay, Phase, Restart
from referee.rules.football.fouls import TOUCHES_RUNNING
from referee.rules.wording import RESTART_NAMES
from referee.table import Piece, Position, Team
from referee.web.views import View, mm, point
from referee.web.views.table import look_view, table_view

CARDS = frozenset({InputKind.YELLOW_CARD, InputKind.ORANGE_CARD, InputKind.RED_CARD})
OFFENCES = {
    **dict.fromkeys(("F11", "S3", "R4"), "Illegal flick"),
    **dict.fromkeys(("F6", "F50", "S43"), "Keeper moved early"),
    "F12": "Keeper was flicked",
    "F37": "Figure moved by hand",
    "F39": "Handball",
    "F47": "Block did not mark",
    "S2": "Time wasting",
    "S8": "Did not wait for the block",
    "S18": "Keeper waggled",
    "S20": "Handball or finger foul",
    "S26": "Illegal block",
    "S28": "Ball left blocked",
    "S29": "Limited flick taken too soon",
    "S39": "Fallen figure flicked",
    "S41": "Foul by the keeper",
    "S46": "Misconduct",
    "S47": "Too many figures",
    "R19": "Bad put-in",
    "R41": "Wedge misused",
    "R59": "Crooked throw",
}
"""What each appeal alleges. A clause's title names only its subject."""
_WAYS = {True: "direct ", False: "indirect ", None: ""}
"""What goes before an award's name, by its `direct`."""


def scoreboard_view(board: Board) -> View:
    """What anybody on the network may see: no more than a spectator could read off a scoreboard."""
    if (match := board.match) is None:
        return {"match": None}
    words = match.opinion or (_words(match, match.on_show.decision.call) if match.on_show else None)
    replay = match.replay and {
        "id": match.replay.id,
        "held": match.replay.held,
        "words": match.replay.decision and _words(match, match.replay.decision.call),
    }
    return {"match": {**standing_view(match), "call": words, "replay": replay}}


def standing_view(match: MatchBoard) -> View:
    state = match.state
    return {
        "teams": {team: {"name": match.names[team], **look_view(match.table.kits[team])} for team in Team},
        "score": {team: state.score[team] for team in Team},
        "shots": [{"team": shot.team, "scored": bool(shot.scored)} for shot in state.shots],
        "clock": _clock(match),
        "phase": re.sub(r"\B([A-Z])", r"_\1", type(state.phase).__name__).lower(),
        "team": None if match.is_holding_back else state.phase.team,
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
        "scores": [{"award": kind, "name": _name_of(kind, state)} for kind in state.rules.points],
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
    return [
        {"award": kind, "direct": direct, "name": _WAYS[direct] + _name_of(kind, state)}
        for kind in CallKind
        if kind not in NOTICES and rules.follows(scene, kind, state.phase.team, scene.ball_at) is not None
        for direct in _ways_of(kind, state, t)
    ]


def _ways_of(kind: CallKind, state: State, t: float) -> list[bool | None]:
    """Whether these rules give an award direct, indirect or either way. For most it is None: neither."""
    if not kind.has(Trait.FOUL):
        return [None]
    tries = (Input(t, InputKind.AWARD, state.phase.team, award=kind, direct=each) for each in (True, False))
    given = {call.direct for said in tries for call in step(state, said)[1] if call.kind is kind}
    return [direct for direct in _WAYS if direct in given] or [None]


def _name_of(kind: CallKind, state: State) -> str:
    return state.rules.terms.get(kind) or RESTART_NAMES.get(kind, kind.replace("_", " "))


def appeals_view(state: State, t: float) -> View:
    """The appeals that the rules would hear now, each with the sides that may make it, likelier first."""
    flicks = state.scene_at(t).earlier
    first = (flicks[0].team if flicks else state.phase.team).opponents

    def is_heard(rule: str, team: Team) -> bool:
        _, calls = step(state, Input(t, InputKind.APPEAL, team, rule=rule))
        return all(call.reason is not Reason.NOT_ALLOWED for call in calls)

    sides = {
        rule: [team for team in (first, first.opponents) if is_heard(rule, team)]
        for rule in state.rules.appeals
    }
    appeals = [
        {"rule": rule, "name": OFFENCES[rule], "teams": teams} for rule, teams in sides.items() if teams
    ]
    return {"first": first, "appeals": appeals}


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
            "video": {"fps": round(min(camera.fps, board.video.most_fps)), "dropped": board.video.dropped},
            "warnings": board.warnings,
            "settings": board.settings.model_dump(mode="json", include={"manner", "tape", "fixture"}),
            "table": table_view(board.table) if board.table else None,
            "match": self._match(board.match) if board.match else None,
        }

    def _match(self, match: MatchBoard) -> View:
        state, question, declared = match.state, match.question, match.state.ledger.declaration
        if self._offers is None or self._offers[0] is not state:
            self._offers = state, offers_view(state, match.t)
        return {
            "name": match.name,
            "seen": seen(match),
            "table": table_view(match.table)["id"],
            "game": match.table.game,
            "rules": state.rules.name,
            **standing_view(match),
            **_phase(state.phase, state.rules.shows_touches),
            "home_attacks": int(state.home_attacks),
            "blind": state.blind,
            "can_carry_on": cut_short(state) is not None,
            "prompt": {"words": match.prompt.words, "team": match.prompt.team},
            "calls": [call_view(match, decision) for decision, _ in match.calls],
            "on_show": call_view(match, match.on_show.decision) if match.on_show else None,
            "overrules": _overrules_on_show(match),
            "question": call_view(match, question) if question else None,
            "replay": _replay(match),
            "opinion": match.opinion,
            "to_play": state.phase.team,
            "pieces": [_piece(piece, position) for piece, position in match.layout.items()],
            "ghosts": [_ghost(ghost) for ghost in match.ghosts],
            "declared": {"team": declared.team, "input": declared.kind} if declared else None,
            **self._offers[1],
        }


def call_view(match: MatchBoard, decision: Decision) -> View:
    number, call = decision.number, decision.call
    return {
        "number": number,
        "t": round(float(call.t), 2),
        "kind": call.kind,
        "team": call.team,
        "sure": bool(call.sure),
        "notice": call.kind in NOTICES,
        "overruled": _is_overruled(call, match.state),
        "overrules": _overrules(call),
        "rule": call.rule,
        "reason": call.reason,
        "words": _words(match, call),
        "at": point(call.at),
        "margin_mm": mm(call.margin_mm),
        "gap_mm": mm(call.deciding_gap_mm),
        "has_picture": has_picture(call),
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


def _replay(match: MatchBoard) -> View | None:
    if (replay := match.replay) is None:
        return None
    return {
        "id": replay.id,
        "held": replay.held,
        "call": replay.decision and call_view(match, replay.decision),
    }


def _words(match: MatchBoard, call: Call) -> str:
    """A call in words, with the teams' names as they are now."""
    return in_words(call, match.names, match.state.rules.terms)


def _is_overruled(call: Call, state: State) -> bool:
    """Whether the players have changed or answered a call, and not restored it since."""
    verdicts = state.verdicts.get(call.amends, ()) if call.amends else ()
    return bool(verdicts) and verdicts[-1].kind is not InputKind.RESTORE


def _overrules(call: Call) -> list[InputKind]:
    """Those of Other team and Play on that apply to a call, given its number."""
    if not is_ruling(call):
        return []
    return [InputKind.OTHER_TEAM] + [InputKind.PLAY_ON] * (call.kind is not CallKind.PLAY_ON)


def _overrules_on_show(match: MatchBoard) -> View:
    """Those of Other team and Play on that would act on the call on show, each with what to send with it."""
    if match.on_show is None or (match.question and match.question.number != match.on_show.decision.number):
        return {}
    number, call, state = match.on_show.decision.number, match.on_show.decision.call, match.state
    offered: View = {kind: {} for kind in _overrules(call)}
    if call.kind is CallKind.PLAY_ON and isinstance(state.phase, Restart | Interval):
        return {}  # The ball is dead, so there is no possession to hand over.
    if call.kind not in NOTICES and not is_ruling(call):
        offered[InputKind.OTHER_TEAM] = {}  # It only names the side to play.
    if cut_short(state):
        # With no number, Play on now takes the whistle back, whatever is on show.
        if InputKind.PLAY_ON in offered:
            offered[InputKind.PLAY_ON] = {"call": number}
        elif call.kind.has(Trait.ENDS_PERIOD) or call.kind is CallKind.SHOOT_OUT:
            offered[InputKind.PLAY_ON] = {}
    return offered


def _phase(phase: Phase, shows_touches: bool) -> View:
    dribble = phase.dribble if shows_touches and isinstance(phase, OpenPlay) else None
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
