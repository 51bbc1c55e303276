"""The list of calls: each with what it replaced, how close it was, its pictures and its corrections."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup

from referee.match.history import History, Listed, Unseen
from referee.output.report.closeness import Closeness, closeness_of, is_close
from referee.output.report.diagram import diagram_of
from referee.rules import Call, CallKind, Group, InputKind, Reason, Score
from referee.store.migration import with_measurement
from referee.store.reel import Clip, Reel

_OTHERWISE = {
    CallKind.KICK_MISSED: "The kick was good",
    CallKind.SHOOT_OUT_GOAL: "It missed",
    CallKind.SHOOT_OUT_MISS: "It went in",
}
"""What no means to a call that was not a question. The one other such call is a ball not grounded."""

PICTURES_BYTES = 8 << 20
"""With the rest of the page, and encoded again for e-mail, this stays under the usual limit of 20 MB."""


KIND_LABELS = {
    Group.SCORE: "Scores",
    Group.OFFENCE: "Offences",
    Group.RESTART: "Restarts and misses",
    Group.POSSESSION: "Possession",
    Group.TIME: "Start and end of play",
    Group.UNSEEN: "Not seen",
    Group.NOTE: "Notes",
}
_HANDLING_ERRORS = (Reason.KNOCK_ON, Reason.FORWARD_PASS, Reason.OFFSIDE)
"""Offences, though all that follows may be a scrum or a question."""


@dataclass(frozen=True, slots=True)
class Answers:
    """The buttons with which the players can correct a call."""

    prompt: str
    labels: tuple[tuple[InputKind, str], ...]
    can_be_disputed: bool
    """A call that the players gave says nothing of how well the referee sees."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallEntry:
    """All that the report shows of one call."""

    listed: Listed
    kind: Group
    headline: str
    replaced: tuple[Listed, ...]
    """The calls that this one stands in place of, oldest first."""
    changes_score: bool
    is_close: bool
    closeness: Closeness | None
    """Of the referee's own call, even if the players have changed it."""
    unseen: Unseen | None
    """The stretch that this call begins."""
    diagram: Markup | None
    close_up: str | None
    clip: Clip | None
    answers: Answers | None

    @property
    def call(self) -> Call:
        return self.listed.call

    @property
    def fate(self) -> str | None:
        """What has become of the referee's own call, if anything."""
        if not self.listed.stands:
            return "Withdrawn"
        if not self.call.amends:
            return "Judged again" if self.replaced else None
        first = self.replaced[0] if self.replaced else None
        if first and not first.call.sure:
            return "Answered"
        return "Upheld" if first and first.words == self.listed.words else "Corrected"

    @property
    def is_routine(self) -> bool:
        return self.kind in (Group.POSSESSION, Group.NOTE) and not (
            self.is_close or self.call.amends or self.changes_score
        )

    @property
    def tags(self) -> list[str]:
        """What the filters know it by."""
        flags = {
            "routine" if self.is_routine else "main": True,
            "close": self.is_close,
            "open": self.listed.is_open,
            "changed": self.fate is not None,
        }
        kind = self.kind if self.listed.stands else "withdrawn"
        return [kind, *filter(None, [self.call.team]), *(tag for tag, holds in flags.items() if holds)]


def kind_of(call: Call) -> Group:
    return Group.OFFENCE if call.reason in _HANDLING_ERRORS else call.kind.group


def entries_of(history: History, reel: Reel) -> Iterator[CallEntry]:
    replaced: defaultdict[int, list[Listed]] = defaultdict(list)
    for each in history.calls:
        # The whistle is worded again whenever a correction changes the winner, but was blown only once.
        if each.replaced_by is not None and each.call.kind is not CallKind.FULL_TIME:
            replaced[each.replaced_by].append(each)
    unseen = {stretch.from_t: stretch for stretch in history.unseen}
    score = Score()
    for each in history.calls:
        if each.replaced_by is None:
            stretch = unseen.get(each.call.t) if each.call.kind is CallKind.CANNOT_SEE else None
            yield _entry(history, reel, each, replaced[each.number], score, stretch)
            score = each.after.score if each.after else score


def answers_to(history: History, listed: Listed, first: Listed) -> Answers | None:
    """The buttons for a call. Yes and no speak of the `first` on the incident, whatever was said since."""
    if not listed.corrections:
        return None
    labels = {
        InputKind.OTHER_TEAM: _other_team(history, listed.call, first.call),
        InputKind.PLAY_ON: "Play on",
    }
    if listed.was_asked:
        prompt = f"{'Your' if listed.is_open else 'Change your'} answer: {headline_of(first)}"
        labels |= {InputKind.YES: "Yes", InputKind.NO: "No"}
    else:
        prompt = "Do you both see it otherwise?"
        labels[InputKind.NO] = _OTHERWISE.get(listed.call.kind, "It was a try")
    if listed.call.points:
        labels[InputKind.PLAY_ON] = "Take it off" if first.call.reason is Reason.AWARDED else "Disallow it"
    buttons = [(kind, labels[kind]) for kind in listed.corrections if kind in labels]
    if listed.call.amends and _award_of(listed.call) != _award_of(first.call):
        buttons.append((InputKind.RESTORE, "Restore the first call"))
    is_the_players = {listed.call.reason, first.call.reason} & {Reason.AWARDED, Reason.RETAKE}
    return Answers(prompt, tuple(buttons), can_be_disputed=not is_the_players)


def headline_of(listed: Listed) -> str:
    """The first sentence of a call. With a reason it names no team, whose name might hold a full stop."""
    if listed.call.reason is None or listed.call.kind is CallKind.CARD:
        return listed.words
    stop = "." if listed.call.sure else "?"
    return listed.words.partition(f"{stop} ")[0].removesuffix(stop) + stop


def with_pictures_inside(entries: Sequence[CallEntry], folder: Path) -> list[CallEntry]:
    """The entries with their close-ups as data URLs. Any that find no room or file keep diagrams."""
    inside: dict[int, str] = {}
    room = PICTURES_BYTES
    for entry in sorted(entries, key=_most_argued_first):
        if room > 0 and entry.close_up:
            with suppress(OSError):
                jpeg = b64encode((folder / entry.close_up).read_bytes()).decode()
                inside[entry.listed.number] = f"data:image/jpeg;base64,{jpeg}"
                room -= len(jpeg)
    return [replace(entry, close_up=inside.get(entry.listed.number), clip=None) for entry in entries]


def _award_of(call: Call) -> tuple[object, ...]:
    """What a call gives and why, whether it was asked or stated."""
    return call.kind, call.team, call.reason, call.direct


def _other_team(history: History, call: Call, first: Call) -> str:
    """A conversion that the players gave has no kick to have missed, and changes sides like any call."""
    if (call.kind is CallKind.CONVERSION and first.reason is not Reason.AWARDED) or call.team is None:
        return "The kick was missed"
    return f"Give it to {history.names[call.team.opponents]}"


def _entry(
    history: History,
    reel: Reel,
    listed: Listed,
    replaced: Sequence[Listed],
    before: Score,
    unseen: Unseen | None,
) -> CallEntry:
    call = listed.call
    own = next((each for each in (listed, *reversed(replaced)) if not each.call.amends), listed)
    # An added score has no layout, so without a picture its diagram would be a bare pitch.
    is_bare = bool(own.call.points) and not (own.call.evidence.layout or reel.close_up(call))
    return CallEntry(
        listed=listed,
        kind=kind_of(call),
        headline=headline_of(listed),
        replaced=tuple(replaced),
        changes_score=listed.after is not None and listed.after.score != before,
        is_close=is_close(own.call),
        closeness=closeness_of(history, own.call),
        unseen=unseen,
        diagram=None if is_bare else diagram_of(with_measurement(history, own.call), history.table.pitch),
        close_up=reel.close_up(call),
        clip=reel.clip(call),
        answers=answers_to(history, listed, own),
    )


def _most_argued_first(entry: CallEntry) -> tuple[bool, ...]:
    return entry.kind is not Group.SCORE, not entry.is_close, entry.is_routine
