"""S2, S3, S20, S21, S46: the body, cards, and the appeals for what the camera cannot see."""

from dataclasses import replace

from referee.events import Placed
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.phases import OpenPlay
from referee.rules.engine.rulings import Ruling, ask, award, holds
from referee.rules.engine.shared_judges import was_carried
from referee.rules.fistf.open_play import for_a_bad_flick
from referee.rules.football import fouls
from referee.rules.football.spots import Football, Play, point, reaches_into
from referee.rules.inputs import Input, InputKind
from referee.table import BALL, Point, Side, Team


def cited(scene: Football, ruling: Ruling) -> Ruling:
    """The ruling under its tournament number, if a judge of the boxed game or the engine made it."""
    call = ruling.call
    if call is None or call.rule is None:
        return ruling
    return replace(ruling, call=replace(call, rule=scene.rules.cite(call.rule)))


def moved_by_hand(scene: Play, placed: Placed) -> Ruling | None:
    """S20: a figure is carried while the ball is live. It asks, but not of a placing (S39) or a spare."""
    piece, team = placed.piece, scene.flick.team
    if piece == BALL or piece.keeper or scene.ledger.placed or not was_carried(scene, placed):
        return None
    stood = scene.flick.before[piece]
    end = Side.of(stood.at.x)
    if holds(reaches_into(scene.pitch.goal_areas[end], end, stood)) or team in scene.ledger.spare_keepers:
        return None
    return ask(_finger_foul(scene, team, stood.at), scene.phase.team)


def ball_handled(scene: Play, placed: Placed) -> Ruling | None:
    """S20: a live ball is picked up. Whose hand it was is not seen; most likely the attacker's."""
    if placed.piece != BALL or not was_carried(scene, placed):
        return None
    call = fouls.indirect(scene, scene.phase.team, scene.flick.before[BALL].at, "S20", Reason.HANDBALL)
    return ask(award(call), scene.phase.team)


def appeal_body(scene: Football, said: Input) -> Ruling:
    """S20: against a figure that a hand has just moved, or else for handball."""
    offenders = scene.flick.team.opponents
    moved = (at for piece, at in scene.layout.items() if piece in scene.ledger.placed and piece.team)
    if isinstance(scene.phase, OpenPlay) and (figure := next(moved, None)):
        return _finger_foul(scene, offenders, figure.at)
    return award(fouls.indirect(scene, offenders, scene.ball_at, "S20", Reason.HANDBALL))


def appeal_flick(scene: Football, said: Input, rule: str) -> Ruling | None:
    """S3, S39: a bad flick at the ball is a free-flick. Any other bad flick is put back."""
    flick = scene.last_flick_by(scene.flick.team.opponents)
    if flick is None:
        return None
    if flick.found and (flick.moved_ball or flick.piece not in scene.ledger.ticked):
        return award(for_a_bad_flick(scene, flick, rule, Reason.ILLEGAL_FLICK))
    call = scene.call(
        CallKind.BACK, scene.phase.team, rule, Reason.ILLEGAL_FLICK, flick.disturbed[flick.piece]
    )
    return Ruling(call, scene.phase, scene.ledger.expecting(flick.disturbed))


def appeal_against_attacker(scene: Football, said: Input, rule: str, reason: Reason) -> Ruling | None:
    """S8, S28, S29: a free-flick against the opponents' last play."""
    play = scene.last_play
    if play is None or play.team is said.team:
        return None
    return award(for_a_bad_flick(scene, play, rule, reason))


def appeal_from_the_spot(scene: Football, said: Input, rule: str, reason: Reason) -> Ruling:
    """S41, S47: a free-flick from the offenders' penalty spot."""
    spot = scene.pitch.penalty_spots[scene.forward]
    return award(fouls.indirect(scene, scene.flick.team.opponents, spot, rule, reason))


def appeal_misconduct(scene: Football, said: Input) -> Ruling:
    """S46: a free-flick where the ball lies."""
    return award(fouls.indirect(scene, scene.flick.team.opponents, scene.ball_at, "S46", Reason.FOUL))


def appeal_time_wasting(scene: Football, said: Input) -> Ruling:
    """S2: time is added for time wasted."""
    return Ruling(scene.call(CallKind.ADDED_TIME, scene.flick.team, "S2", Reason.TIME_WASTING))


def card(scene: Football, said: Input) -> Ruling:
    """S21: a yellow card warns, an orange one removes the spare keeper, and a red one forfeits the match."""
    team, ledger = scene.flick.team, scene.ledger
    if said.kind is InputKind.ORANGE_CARD:
        ledger = replace(
            ledger, orange_cards=ledger.orange_cards | {team}, spare_keepers=ledger.spare_keepers - {team}
        )
    return Ruling(scene.call(CallKind.CARD, team, "S21", Reason(said.kind)), ledger=ledger)


def _finger_foul(scene: Football, offenders: Team, at: Point) -> Ruling:
    """S20: the attacker gives away a free-flick, or a penalty in his area. The defender's is put back."""
    if offenders is not scene.phase.team:
        return Ruling(
            scene.call(CallKind.BACK, scene.phase.team, "S20", Reason.MOVED_BY_HAND, at), scene.phase
        )
    foul = scene.call(CallKind.FREE_KICK, offenders.opponents, "S20", Reason.MOVED_BY_HAND)
    return fouls.for_foul(scene, foul, point(at))
