"""S2, S18-S21: keepers, the body, time-wasting and cards."""

from dataclasses import replace

from referee.events import Placed, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.flick import involves, partner
from referee.rules.engine.phases import OpenPlay, Restart
from referee.rules.engine.rulings import Ruling, any_of, ask, surely_holds
from referee.rules.football import fouls
from referee.rules.football.spots import Football, Play
from referee.rules.inputs import Input, InputKind
from referee.table import BALL, Axis, Side, Team


def keeper_out_of_its_area(scene: Play, touch: Touch) -> Ruling | None:
    """S18: the keeper seems to be on the goal-area line as it plays or stops the ball."""
    keeper = partner(touch, BALL)
    if not (involves(touch, BALL) and keeper.keeper and keeper.team and keeper in touch.layout):
        return None
    if keeper.team in scene.ledger.spare_keepers:
        return None
    at, outwards = touch.layout[keeper], scene.end_attacked_by(keeper.team)
    area = scene.pitch.goal_areas[outwards.opposite]
    on_line = any_of(
        at.edge(Axis.X, outwards) + area.front.far_edge(at.at, outwards.opposite),
        *(at.edge(Axis.Y, side) + area.sides[side].far_edge(at.at, side.opposite) for side in Side),
    )
    return ask(_keeper_foul(scene, keeper.team), scene.phase.team) if surely_holds(on_line) else None


def appeal_keeper_foul(scene: Football, said: Input) -> Ruling:
    return _keeper_foul(scene, scene.flick.team.opponents)


def ball_handled(scene: Play, placed: Placed) -> Ruling | None:
    return fouls.ball_handled(scene, placed, "S20")


def spare_keeper(scene: Football, said: Input) -> Ruling | None:
    """S19: the spare comes on only while its side has the ball. Saying it again takes the spare off."""
    team, ledger = scene.flick.team, scene.ledger
    attacking = isinstance(scene.phase, OpenPlay | Restart) and scene.phase.team is team
    if team not in ledger.spare_keepers and (not attacking or team in ledger.orange_cards):
        return None
    return Ruling(ledger=replace(ledger, spare_keepers=ledger.spare_keepers ^ {team}))


def card(scene: Football, said: Input) -> Ruling:
    """S21: a yellow card warns, an orange one removes the spare keeper, and a red one forfeits the match."""
    team, ledger = scene.flick.team, scene.ledger
    if said.kind is InputKind.ORANGE_CARD:
        ledger = replace(
            ledger, orange_cards=ledger.orange_cards | {team}, spare_keepers=ledger.spare_keepers - {team}
        )
    return Ruling(scene.call(CallKind.CARD, team, "S21", Reason(said.kind)), ledger=ledger)


def appeal_time_wasting(scene: Football, said: Input) -> Ruling:
    """S2: time is added for time wasted."""
    return Ruling(scene.call(CallKind.ADDED_TIME, scene.flick.team, "S2", Reason.TIME_WASTING))


def _keeper_foul(scene: Football, offenders: Team) -> Ruling:
    """A free-flick from the spot, and a penalty if that keeper has done it before."""
    ledger, team = scene.ledger, offenders.opponents
    kind = CallKind.PENALTY if offenders in ledger.keeper_fouls else CallKind.FREE_KICK
    spot = scene.pitch.penalty_spots[scene.end_attacked_by(team)]
    ledger = replace(ledger, keeper_fouls=ledger.keeper_fouls | {offenders})
    return Ruling(scene.call(kind, team, "S18", Reason.KEEPER_FOUL, spot), Restart(team, kind, spot), ledger)
