"""What the players may say of a call, in their own words."""

from dataclasses import dataclass

from referee.match.account import Account, Listed
from referee.rules import Call, CallKind, InputKind, Reason

_OTHERWISE = {
    CallKind.KICK_MISSED: "The kick was good",
    CallKind.SHOOT_OUT_GOAL: "It missed",
    CallKind.SHOOT_OUT_MISS: "It went in",
}
"""What no means to a call that was not a question. The one other such call is a ball not grounded."""


@dataclass(frozen=True, slots=True)
class Answers:
    prompt: str
    labels: tuple[tuple[InputKind, str], ...]
    can_be_disputed: bool
    """A call that the players gave says nothing of how well the referee sees."""


def answers_to(account: Account, listed: Listed, first: Listed) -> Answers | None:
    """Yes and no speak of the `first` call on the incident, whatever has been said of it since."""
    if not listed.corrections:
        return None
    labels = {
        InputKind.OTHER_TEAM: _other_team(account, listed.call, first.call),
        InputKind.PLAY_ON: "Play on",
    }
    if listed.was_asked:
        prompt = f"{'Your' if listed.is_open else 'Change your'} answer: {headline_of(first)}"
        labels |= {InputKind.YES: "Yes", InputKind.NO: "No"}
    else:
        prompt = "Do you both see it otherwise?"
        labels[InputKind.NO] = _OTHERWISE.get(listed.call.kind, "It was a try")
        if listed.words != first.words:
            labels[InputKind.YES] = "Restore the first call"
    return Answers(
        prompt,
        tuple((kind, labels[kind]) for kind in listed.corrections if kind in labels),
        can_be_disputed=listed.call.reason not in (Reason.AWARDED, Reason.RETAKE),
    )


def headline_of(listed: Listed) -> str:
    """The first sentence of a call. With a reason it names no team, whose name might hold a full stop."""
    if listed.call.reason is None or listed.call.kind is CallKind.CARD:
        return listed.words
    stop = "." if listed.call.sure else "?"
    return listed.words.partition(f"{stop} ")[0].removesuffix(stop) + stop


def _other_team(account: Account, call: Call, first: Call) -> str:
    """A conversion that the players gave has no kick to have missed, and changes sides like any call."""
    if (call.kind is CallKind.CONVERSION and first.reason is not Reason.AWARDED) or call.team is None:
        return "The kick was missed"
    return f"Give it to {account.names[call.team.opponents]}"
