"""What anybody on the network may see: no more than a spectator could read off a scoreboard."""

import re

from referee.app.live.board import Board, MatchBoard
from referee.rules.engine.periods import winner
from referee.table.pieces import Team
from referee.web.views import View
from referee.web.views.table import look_view


def scoreboard_view(board: Board) -> View:
    if (match := board.match) is None:
        return {"match": None}
    return {"match": {**standing_view(match), "call": match.calls[-1].words if match.calls else None}}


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
    """In whole seconds, so that a still table is news only once a second."""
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
