"""H1-H9: house rules for support play, passing, kicking and knock-ons."""

from collections.abc import Iterator
from dataclasses import replace

from referee.events import AtPosts, Settled, Touch
from referee.rules.calls import CallKind, Reason
from referee.rules.engine.findings import on_the_way
from referee.rules.engine.flick import Ledger, travel_mm
from referee.rules.engine.judging import Misplaced
from referee.rules.engine.phases import Carrying, Holding, Loose, Phase
from referee.rules.engine.rulings import Ruling, all_of, decided_by, holds, surely_fails, surely_holds
from referee.rules.engine.shared_judges import played_again, put_back, was_aimed, was_flicked
from referee.rules.inputs import Input, InputKind
from referee.rules.rugby import kicks
from referee.rules.rugby.declaring import declared_by_word
from referee.rules.rugby.measures import Kick, Rugby, Stoppage, lead
from referee.table import BALL, TWO_INCHES_MM, Line, Piece, Point

FLICKS_ON_PASSING = 2
"""H3."""


def support_flick(scene: Rugby, rest: Settled) -> Ruling | None:
    """H1, H2: each flick at the ball earns one support flick, which goes nowhere near it."""
    last = next((flick for flick in scene.earlier if flick.found and flick.moved_ball), None)
    earned = last is not None and last.team is scene.flick.team
    return _support(scene, rest, int(earned))


def support_on_passing(scene: Rugby, rest: Settled) -> Ruling | None:
    """H3: two support flicks are earned between saying "passing" and the pass."""
    return _support(scene, rest, FLICKS_ON_PASSING if scene.flick.was_declared(InputKind.PASSING) else 0)


def one_block(scene: Rugby, rest: Settled) -> Ruling | None:
    """H1: a support flick earns the defence nothing."""
    return _surplus_block(scene, rest, 1, "H1")


def block_for_each_support(scene: Rugby, rest: Settled, rule: str) -> Ruling | None:
    """H2, H3: each support flick earns the defence one more block."""
    return _surplus_block(scene, rest, 1 + scene.ledger.moves.count(scene.phase.team), rule)


def long_block(scene: Rugby, rest: Settled, longest_mm: float) -> Ruling | None:
    """H4: a block that goes too far is put back."""
    travel = travel_mm(scene.flick.piece, scene.flick.before, rest.after)
    if travel is None or not holds(travel - longest_mm):
        return None
    ruling = put_back(scene, rest, "H4", Reason.TOO_LONG)
    piece, path = scene.flick.piece, ruling.called.evidence.mark
    limit = on_the_way(scene.flick.before[piece].at, rest.after[piece].at, longest_mm)
    over = scene.ruler(rest.t, rest.after).past(limit, piece, travel.sigma, path)
    return replace(ruling, call=decided_by(replace(ruling.called, sure=over.sure), over))


def support_retreats_first(scene: Rugby, rest: Settled) -> Ruling | None:
    ruling = retreats_first(scene, rest) if _is_positioning(scene, rest) else None
    return ruling and replace(ruling, ledger=_still_declared(scene))


def retreats_first(scene: Rugby, rest: Settled) -> Ruling | None:
    """H5: while a side has figures ahead of the ball, or of its carrier, those are the ones to move."""
    flick, phase = scene.flick, scene.flick.found or scene.phase
    holder = _holder(phase)
    ball = flick.before.get(holder if holder and isinstance(phase, Carrying) else BALL)
    figures = replace(scene, layout=flick.before).figures(flick.team)
    if ball is None or flick.piece not in figures or not was_flicked(flick, rest):
        return None
    others = (lead(scene, figure, ball) for piece, figure in figures.items() if piece != holder)
    if surely_fails(lead(scene, figures[flick.piece], ball)) and any(surely_fails(-each) for each in others):
        return put_back(scene, rest, "H5", Reason.OFFSIDE)
    return None


def passing_when_close(scene: Rugby, said: Input) -> Ruling | None:
    """H6: a pass may be declared only with the runner close to the ball."""
    if scene.phase.team is said.team and not scene.busy and _is_out_of_reach(scene.phase):
        return scene.advise("H6", Reason.OUT_OF_REACH)
    return declared_by_word(scene, said)


def passed_from_afar(scene: Rugby, touch: Touch) -> Ruling | None:
    """H6: a pass declared by hand from too far is put back. Players who pass again have agreed to it."""
    found = scene.flick.found
    if touch is not scene.flick.strike or not isinstance(found, Holding) or not _is_out_of_reach(found):
        return None
    return played_again(scene, touch, "H6", Reason.OUT_OF_REACH, replace(found, gap_mm=None))


def undeclared_kick(scene: Kick, touch: Touch) -> Ruling | None:
    """H7: a kick that was not declared is put back, if the players do declare their kicks to the referee.

    The side then has no runner, so that a kicker who plays on is not called again.
    """
    flick = scene.flick
    if (
        touch is not flick.strike
        or flick.declared
        or flick.takes
        or InputKind.KICKING not in scene.ledger.heard
    ):
        return None
    return played_again(scene, touch, "H7", Reason.UNDECLARED_KICK, Holding(flick.team))


def undeclared_loft(scene: Rugby, rest: Settled) -> Ruling | None:
    """H7: so is the runner's own kick."""
    lofted = kicks.lofted_run(scene, rest)
    if InputKind.KICKING not in scene.ledger.heard:
        return lofted
    return lofted and put_back(scene, rest, "H7", Reason.UNDECLARED_KICK)


def no_knock_on(scene: Rugby, ruling: Ruling) -> Ruling:
    """H8: after a knock-on the opponents gather, in place of the scrum."""
    call = ruling.call
    if call is None or call.team is None or (call.rule, call.kind) != ("R14", CallKind.SCRUM):
        return ruling
    call = replace(call, kind=CallKind.LOOSE_BALL, rule="H8", reason=Reason.OUT_OF_REACH, at=scene.ball_at)
    return replace(ruling, call=call, phase=Loose(scene.phase.team.opponents, sent_by=scene.phase.team))


def conversion_from_afar(scene: Kick, posts: AtPosts, back_mm: float | None) -> Ruling | None:
    """H9: a goal from too near is taken again. Players who kick from there again have agreed to it."""
    restart, ball = scene.phase.restart, scene.flick.ball
    if restart is None or restart.kind is not CallKind.CONVERSION or restart.failures or ball is None:
        return None
    line = _conversion_line(scene, back_mm)
    over = scene.ruler(*scene.flick.as_played).cleared(line, BALL, scene.forward)
    if not holds(over) or surely_fails(all_of(posts.inside_mm, posts.above_mm)):
        return None
    call = scene.call(CallKind.BACK, restart.team, "H9", Reason.TOO_CLOSE, None, over)
    return Ruling(call, replace(restart, failures=1))


def ball_far_enough_back(scene: Stoppage, back_mm: float | None) -> Iterator[Misplaced]:
    """H9: the ball is set for a conversion behind the line."""
    line, ball = _conversion_line(scene, back_mm), scene.layout.get(BALL)
    forward = scene.end_attacked_by(scene.phase.team)
    if ball and holds(over := line.cleared_by(ball, forward)):
        tee = Point(line.middle_mm, (scene.phase.at or ball.at).y)
        yield Misplaced("H9", Reason.TOO_CLOSE, BALL, tee, Point(ball.at.x - forward * over.value, ball.at.y))


def _support(scene: Rugby, rest: Settled, earned: int) -> Ruling | None:
    flick = scene.flick
    if not _is_positioning(scene, rest) or scene.ledger.moves.count(flick.team) >= earned:
        return None
    return Ruling(phase=flick.found, ledger=_still_declared(scene))


def _still_declared(scene: Rugby) -> Ledger:
    """A support flick does not use up what the side has said, before it or since."""
    return replace(scene.ledger, declaration=scene.ledger.declaration or scene.flick.declared)


def _is_positioning(scene: Rugby, rest: Settled) -> bool:
    flick, found = scene.flick, scene.flick.found
    passed = isinstance(found, Loose) and found.from_pass
    holder = _holder(found)
    supports = passed or (flick.piece != holder and (holder is not None or isinstance(found, Holding)))
    return supports and not flick.moved_ball and not was_aimed(rest)


def _holder(phase: Phase | None) -> Piece | None:
    if isinstance(phase, Carrying):
        return phase.carrier
    return phase.runner if isinstance(phase, Holding) else None


def _surplus_block(scene: Rugby, rest: Settled, earned: int, rule: str) -> Ruling | None:
    flick = scene.flick
    if (
        not was_flicked(flick, rest)
        or flick.t < scene.ledger.since_t
        or scene.ledger.moves.count(flick.team) < earned
    ):
        return None
    return put_back(scene, rest, rule, Reason.EXTRA_BLOCK)


def _is_out_of_reach(phase: Phase) -> bool:
    gap = phase.gap_mm if isinstance(phase, Holding) else None
    return gap is not None and surely_holds(gap - TWO_INCHES_MM)


def _conversion_line(scene: Rugby, back_mm: float | None) -> Line:
    """By default the kick is from the kicker's own half, of which the line is part."""
    pitch, forward = scene.pitch, scene.end_attacked_by(scene.phase.team)
    if back_mm is None:
        return pitch.halfway
    return replace(pitch.halfway, middle_mm=pitch.goal_lines[forward].middle_mm - forward * back_mm)
