"""Wording a call in writing, from the tables in `calls.py`. `output/speech` words it for the voice."""

from collections.abc import Mapping

from referee.rules.calls import Call, CallKind, Reason, Trait, kinds_with
from referee.rules.inputs import Input, InputKind
from referee.table import Team

_READS_WITH_MARGIN = {
    Reason.MISSED,
    Reason.OFFSIDE,
    Reason.FORWARD_PASS,
    Reason.BALL_OUT,
    Reason.BALL_DEAD,
    Reason.TOO_FAR_OUT,
    Reason.WIDE,
    Reason.LOW,
    Reason.SHORT,
    Reason.TOO_CLOSE,
    Reason.OUT_OF_PLACE,
    Reason.TOO_LONG,
}
RESTART_NAMES = {kind: kind.words.removesuffix(" to {team}") for kind in kinds_with(Trait.RESTART)}
TENTHS_BELOW_MM = 3.0
"""Rounding a margin this small to whole millimetres would hide how close it was."""


def in_words(call: Call, names: Mapping[Team, str], terms: Mapping[CallKind, str] | None = None) -> str:
    """The call in sentences, such as "Knock-on: the gap was 56 mm. Scrum to blue."

    An unsure call is a question and a best guess. `terms` are the rule set's own names for restarts.
    """
    award = _award(call, names[call.team] if call.team else "", terms or {})
    if call.reason is None:
        return _sentence(award) if call.sure else f"{capitalised(award)}?"
    headline = call.reason.headline
    gap = None if (gap_mm := call.deciding_gap_mm) is None else f"the gap was {length_in_words(gap_mm)}"
    margin = None if call.margin_mm is None else length_in_words(call.margin_mm)
    if not call.sure:
        detail = gap or (margin and f"there was {margin} in it")
        return " ".join(filter(None, (f"{headline}?", detail and _sentence(detail), f"Best guess: {award}.")))
    if gap:
        headline += f": {gap}"
    elif margin and call.reason in _READS_WITH_MARGIN:
        headline += f" by {margin}"
    if call.reason is Reason.HALF_TIME:
        award = award.removeprefix("time; ")
    if call.kind is CallKind.CARD:
        return f"{headline} {award}."
    said_all = call.kind is CallKind.NOTED or (call.kind is CallKind.ADVICE and call.rule is None)
    return f"{headline}." if said_all else f"{headline}. {_sentence(award)}"


def correction_in_words(said: Input, names: Mapping[Team, str]) -> str | None:
    """What the players set right, which the call that acknowledges it does not hold."""
    team = names[said.team] if said.team else ""
    match said:
        case Input(kind=InputKind.BOTH_SCORES, score=(home, away)):
            return f"Score set to {names[Team.HOME]} {home}, {names[Team.AWAY]} {away}."
        case Input(kind=InputKind.SCORE):
            return f"Score set to {said.points} for {team}."
        case Input(kind=InputKind.CLOCK, clock_s=clock_s) if clock_s is not None:
            minutes, seconds = divmod(int(clock_s), 60)
            return f"Clock set to {minutes}:{seconds:02}{f' of period {said.period}' if said.period else ''}."
        case Input(kind=InputKind.ATTACKS_RIGHT):
            return f"Ends set: {team} to attack the right."
    return None


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def length_in_words(length_mm: float) -> str:
    return f"{max(length_mm, 0):.{1 if length_mm < TENTHS_BELOW_MM else 0}f} mm"


def _award(call: Call, team: str, terms: Mapping[CallKind, str]) -> str:
    if call.kind in terms:
        return f"{terms[call.kind]} to {team}"
    if call.kind is CallKind.FULL_TIME and call.team is None:
        return "full time; a draw"
    words = call.kind.words.format(team=team)
    return f"{'direct' if call.direct else 'indirect'} {words}" if call.kind is CallKind.FREE_KICK else words


def _sentence(words: str) -> str:
    return f"{capitalised(words)}."
