"""What the players could say now. The rules are asked, so that the page holds none of its own."""

from referee.rules import NOTICES, CallKind, Input, InputKind, State
from referee.rules.words import RESTART_NAMES
from referee.table.pieces import Team
from referee.web.views.plain import View

CARDS = frozenset({InputKind.YELLOW_CARD, InputKind.ORANGE_CARD, InputKind.RED_CARD})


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
    rules, scene = state.rules, state.scene(state.stand_in(t))
    names = {**RESTART_NAMES, **rules.terms}
    return [
        {"award": kind, "name": names.get(kind, kind.replace("_", " "))}
        for kind in CallKind
        if kind not in NOTICES and rules.follows(scene, kind, state.phase.team, scene.ball_at) is not None
    ]
