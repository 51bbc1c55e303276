"""S18, S19, S42, S43: the keeper and the spare."""

from dataclasses import replace

from referee.events import Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import involves, partner
from referee.rules.engine.phases import OpenPlay, Restart, awaits
from referee.rules.engine.rulings import Ruling, any_of, ask, holds, surely_holds
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input
from referee.table import BALL, Axis, Side, Team

PLAYS_BEFORE_RETURN = 5
"""S42."""


def out_of_its_area(scene: Play, touch: Touch) -> Ruling | None:
    """S18: the keeper seems to be on the goal-area line as it saves a shot."""
    flick, keeper, end = scene.flick, partner(touch, BALL), scene.forward
    defenders = flick.team.opponents
    if not (involves(touch, BALL) and keeper.keeper and keeper.team is defenders and keeper in touch.layout):
        return None
    is_shot = flick.ball and holds(scene.pitch.shooting_lines[end].cleared_by(flick.ball, end))
    if not is_shot or defenders in scene.ledger.spare_keepers:
        return None
    at, area = touch.layout[keeper], scene.pitch.goal_areas[end]
    on_line = any_of(
        at.edge(Axis.X, end.opposite) + area.front.far_edge(at.at, end),
        *(at.edge(Axis.Y, side) + area.sides[side].far_edge(at.at, side.opposite) for side in Side),
    )
    return ask(_keeper_foul(scene, defenders), scene.phase.team) if surely_holds(on_line) else None


def appeal_early_move(scene: Football, said: Input) -> Ruling:
    """S18: the attacker says that the keeper was waggled, or reached the line."""
    return _keeper_foul(scene, scene.flick.team.opponents)


def appeal_at_penalty(scene: Football, said: Input) -> Ruling | None:
    """S43: a penalty that did not score is replayed if the keeper moved early, however often he does."""
    kick = scene.last_play
    if not (kick and kick.takes and kick.took(CallKind.PENALTY)) or awaits(scene.phase, CallKind.KICK_OFF):
        return None
    again = replace(kick.takes, failures=0)
    return Ruling(scene.call(CallKind.PENALTY, again.team, "S43", Reason.KEEPER_MOVED, again.at), again)


def spare(scene: Football, said: Input) -> Ruling | None:
    """S19, S42: the spare comes on while its side has the ball. Said again, it goes off."""
    team, ledger, phase = scene.flick.team, scene.ledger, scene.phase
    is_on = team in ledger.spare_keepers
    attacking = isinstance(phase, OpenPlay | Restart) and phase.team is team
    if not is_on and (not attacking or team in ledger.orange_cards):
        return None
    # The keeper is back whether or not he may be, and offside has to go by that.
    is_early = isinstance(phase, OpenPlay) and not attacking and ledger.plays < PLAYS_BEFORE_RETURN
    call = scene.advise("S42", Reason.TOO_SOON).call if is_early else None
    return Ruling(call, ledger=replace(ledger, spare_keepers=ledger.spare_keepers ^ {team}))


def _keeper_foul(scene: Football, offenders: Team) -> Ruling:
    """A free-flick from the spot, and a penalty if that keeper has done it before."""
    ledger, team = scene.ledger, offenders.opponents
    kind = CallKind.PENALTY if offenders in ledger.keeper_fouls else CallKind.FREE_KICK
    spot = scene.pitch.penalty_spots[scene.end_attacked_by(team)]
    ledger = replace(ledger, keeper_fouls=ledger.keeper_fouls | {offenders})
    return Ruling(scene.call(kind, team, "S18", Reason.KEEPER_FOUL, spot), Restart(team, kind, spot), ledger)
