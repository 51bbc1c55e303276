"""What a heard word means just now, and whose it is.

A word may be misheard, so it can do less than a button. It never takes the ball from a side, draws a refusal,
turns a clause on or changes the score.
"""

from referee.hardware.microphone.words import Spoken, Word
from referee.match.event_log import EventLog
from referee.rules import CallKind, Input, InputKind, State
from referee.rules.engine.phases import Carrying, Holding, OpenPlay, Restart, awaits
from referee.rules.engine.player_inputs import apply_input
from referee.table import Game

REQUESTS = (Word.REF, Word.REPLAY)
"""These ask something of the referee, and are no input to the rules."""
PLAY_ON_S = (1.5, 10.0)
"""How long after an offence it may be waved away. Any sooner, and the ball may still be going in."""
_WAVED_AWAY = (CallKind.FREE_KICK, CallKind.PENALTY)
_DECLARATIONS = {
    Word.PASSING: InputKind.PASSING,
    Word.KICKING: InputKind.KICKING,
    Word.DROP_KICK: InputKind.DROP_KICK,
    Word.HANDING_OFF: InputKind.HANDING_OFF,
    Word.TICK: InputKind.ONSIDE,
    Word.ONSIDE: InputKind.ONSIDE,
}


def input_for(spoken: Spoken, log: EventLog) -> Input | None:
    """The input that a word comes to, or None if it makes no sense now. Its time is the match's."""
    state = log.state
    if state.paused or state.blind or spoken.word in REQUESTS:
        return None
    if spoken.word is Word.PLAY_ON:
        said = Input(spoken.t, InputKind.PLAY_ON, state.phase.team, overheard=True)
        return said if _may_play_on(said, log) else None
    said = Input(spoken.t, _DECLARATIONS[spoken.word], state.phase.team, overheard=True)
    return said if _may_declare(said, state) else None


def _may_declare(said: Input, state: State) -> bool:
    phase = state.phase
    if not isinstance(phase, OpenPlay | Holding | Carrying | Restart):
        return False
    if any(flick.t >= said.t and flick.team is said.team for flick in state.flicks):
        # Its flick has been taken already, and it must not be held against the next.
        return False
    after, calls = apply_input(state, said)
    skips_restart = isinstance(phase, Restart) and after.phase != phase
    return not (calls or skips_restart)


def _may_play_on(said: Input, log: EventLog) -> bool:
    """Whether the side that has just been given a kick can decline it, with the score as it is."""
    state, shown = log.state, log.on_show
    if state.rules.game is not Game.FOOTBALL or shown is None or shown.call.kind not in _WAVED_AWAY:
        return False
    if not awaits(state.phase, shown.call.kind) or not PLAY_ON_S[0] <= said.t - shown.call.t <= PLAY_ON_S[1]:
        return False
    after = log.state_if_overruled(said)
    # An overrule also lets out any call that is being held back, and that may be a score.
    return after.score == state.score and after.phase != state.phase and not log.is_holding_back
