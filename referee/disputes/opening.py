"""How play stands, put so that a clip from the middle of a match can be judged by itself."""

from dataclasses import replace

from referee.disputes.schema import PhaseWord, StateOfPlay, Timekeeping
from referee.errors import InputError
from referee.rules import CallKind, RuleSet, Score, State, begin
from referee.rules.engine.clock import Clock
from referee.rules.engine.flick import Declaration, Ledger
from referee.rules.engine.phases import (
    Carrying,
    Holding,
    Interval,
    Loose,
    OpenPlay,
    OutOfStep,
    Phase,
    Restart,
    at_rest,
    kick_off,
)
from referee.table import Game, Pitch, Point, Side, Team

_WORDS: dict[type, PhaseWord] = {
    Restart: "restart",
    OpenPlay: "play",
    Holding: "play",
    Carrying: "carrying",
    Loose: "loose",
    OutOfStep: "unknown",
}


def opening_of(state: State, t: float) -> StateOfPlay:
    """The state as a bundle stores it. What depends on which figure is which is left out."""
    phase = kick_off(state.phase.team) if isinstance(state.phase, Interval) else at_rest(state.phase)
    clock, ledger, word = state.clock, state.ledger, state.ledger.declaration
    opening = StateOfPlay(
        phase=_WORDS[type(phase)],
        team=phase.team,
        attacks_right=Team.HOME if state.home_attacks is Side.PLUS else Team.AWAY,
        score={team: state.score[team] for team in Team},
        clock=Timekeeping(
            period=clock.period + 1,
            played_s=clock.played_s(t),
            added_s=clock.added_s,
            running=clock.running,
            timed=clock.timed and not isinstance(state.phase, Interval),
            kicked_off_by=clock.opened_by,
            tie_break=state.tie_break,
            paused=state.paused,
        ),
        declared=(word.team, word.kind) if word and word.passer is None else None,
        flicked_last=state.flicked_last,
        ruled_against=state.ruled_against,
        moves=ledger.moves,
        onside_flicks=ledger.onside_flicks,
        tackles=ledger.tackles,
        called_offside=ledger.flagged,
        keeper_fouls=tuple(sorted(ledger.keeper_fouls)),
        spare_keepers=tuple(sorted(ledger.spare_keepers)),
        orange_cards=tuple(sorted(ledger.orange_cards)),
    )
    return StateOfPlay.model_validate(dict(opening) | _details(phase))


def state_of(opening: StateOfPlay, rules: RuleSet, pitch: Pitch, t: float) -> State:
    clock, declared, phase = opening.clock, opening.declared, _phase(opening, rules.game)
    if clock.period > len(rules.timing.periods):
        raise InputError(f"The rules '{rules.name}' have no period {clock.period}.")
    return replace(
        begin(rules, pitch),
        phase=phase,
        home_attacks=Side.PLUS if opening.attacks_right is Team.HOME else Side.MINUS,
        score=Score(*(opening.score.get(team, 0) for team in (Team.HOME, Team.AWAY))),
        clock=Clock(
            period=clock.period - 1,
            banked_s=clock.played_s,
            running_since_t=t if clock.running else None,
            added_s=clock.added_s,
            opened_by=clock.kicked_off_by,
            timed=clock.timed,
        ),
        tie_break=clock.tie_break,
        paused=clock.paused,
        flicked_last=opening.flicked_last,
        ruled_against=opening.ruled_against,
        ledger=Ledger(
            declaration=Declaration(t, declared[1], declared[0]) if declared else None,
            moves=opening.moves,
            onside_flicks=opening.onside_flicks,
            tackles=opening.tackles,
            flagged=opening.called_offside,
            keeper_fouls=frozenset(opening.keeper_fouls),
            spare_keepers=frozenset(opening.spare_keepers),
            orange_cards=frozenset(opening.orange_cards),
        ),
    )


def _details(phase: Phase) -> dict[str, object]:
    match phase:
        case Restart(_, kind, at, direct, failures, told):
            return {"restart": kind, "at": at, "direct": direct, "failures": failures, "told": sorted(told)}
        case Loose():
            return {"from_pass": phase.from_pass, "sent_by": phase.sent_by}
        case _:
            return {}


def _phase(opening: StateOfPlay, game: Game) -> Phase:
    team = opening.team
    match opening.phase:
        case "restart":
            at = Point(*opening.at) if opening.at else None
            kind = opening.restart or CallKind.KICK_OFF
            return Restart(team, kind, at, opening.direct, opening.failures, frozenset(opening.told))
        case "play":
            return OpenPlay(team) if game is Game.FOOTBALL else Holding(team)
        case "carrying":
            return Carrying(team, None)
        case "loose":
            return Loose(team, opening.from_pass, sent_by=opening.sent_by)
        case "unknown":
            return OutOfStep(team)
