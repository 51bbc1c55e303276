"""The list of calls: each with what it replaced, how close it was, and its pictures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from markupsafe import Markup

from referee.match.account import Account, Listed, Unseen
from referee.review.reel import Clip, Reel
from referee.review.report.answers import Answers, answers_to, headline_of
from referee.review.report.closeness import Closeness, closeness_of, is_close
from referee.review.report.diagram import diagram_of
from referee.rules import Call, CallKind, Reason, Score


class Kind(StrEnum):
    """What a reader looks for, which is broader than a `CallKind`."""

    SCORE = "score"
    OFFENCE = "offence"
    RESTART = "restart"
    POSSESSION = "possession"
    WHISTLE = "whistle"
    UNSEEN = "unseen"
    NOTE = "note"


KIND_LABELS = {
    Kind.SCORE: "Scores",
    Kind.OFFENCE: "Offences",
    Kind.RESTART: "Restarts and misses",
    Kind.POSSESSION: "Possession",
    Kind.WHISTLE: "Start and end of play",
    Kind.UNSEEN: "Not seen",
    Kind.NOTE: "Notes",
}
_KINDS = {
    Kind.SCORE: "goal try conversion penalty_goal drop_goal shoot_out_goal",
    Kind.OFFENCE: "free_kick penalty back card",
    Kind.POSSESSION: "possession loose_ball play_the_ball must_pass play_on",
    Kind.WHISTLE: "under_way half_time full_time added_time change_of_ends",
    Kind.UNSEEN: "cannot_see",
    Kind.NOTE: "advice noted can_see",
}
_KIND_OF = {CallKind(name): kind for kind, names in _KINDS.items() for name in names.split()}
_HANDLING_ERRORS = (Reason.KNOCK_ON, Reason.FORWARD_PASS, Reason.OFFSIDE)
"""Offences, though all that follows may be a scrum or a question."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    listed: Listed
    kind: Kind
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
        return self.kind in (Kind.POSSESSION, Kind.NOTE) and not (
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


def kind_of(call: Call) -> Kind:
    return Kind.OFFENCE if call.reason in _HANDLING_ERRORS else _KIND_OF.get(call.kind, Kind.RESTART)


def entries_of(account: Account, reel: Reel) -> Iterator[Entry]:
    replaced: defaultdict[int, list[Listed]] = defaultdict(list)
    for each in account.calls:
        if each.replaced_by is not None:
            replaced[each.replaced_by].append(each)
    unseen = {stretch.from_t: stretch for stretch in account.unseen}
    score = Score()
    for each in account.calls:
        if each.replaced_by is None:
            stretch = unseen.get(each.call.t) if each.call.kind is CallKind.CANNOT_SEE else None
            yield _entry(account, reel, each, replaced[each.number], score, stretch)
            score = each.after.score if each.after else score


def _entry(
    account: Account,
    reel: Reel,
    listed: Listed,
    replaced: Sequence[Listed],
    before: Score,
    unseen: Unseen | None,
) -> Entry:
    call = listed.call
    own = next((each for each in (listed, *reversed(replaced)) if not each.call.amends), listed)
    return Entry(
        listed=listed,
        kind=kind_of(call),
        headline=headline_of(listed),
        replaced=tuple(replaced),
        changes_score=listed.after is not None and listed.after.score != before,
        is_close=is_close(own.call),
        closeness=closeness_of(account, own.call),
        unseen=unseen,
        diagram=diagram_of(own.call, account.table.pitch),
        close_up=reel.close_up(call),
        clip=reel.clip(call),
        answers=answers_to(account, listed, own),
    )
