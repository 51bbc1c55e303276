"""What to sound and say for each call and notice. It is pure: no samples, clock or files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from referee.output.speech import phrases
from referee.output.speech.phrases import NOTICES, PHRASES, Notice, Say, number
from referee.output.speech.utterance import Sound, TeamName, Urgency, Utterance, Words
from referee.rules import Call, CallKind, Group, Reason, Score, State, Trait
from referee.rules.engine import periods, shared_judges
from referee.rules.engine.phases import Restart
from referee.store.settings import Talk
from referee.table import Team

CLOSE_MM = 25.0
"""A margin wider than a base was plain to see, and is not worth saying."""
VIEW = "view"
"""The topic of whether the referee can see."""
_DOUBT = "doubt"
"""An answer or a correction cuts the question short."""
_POSSESSION = "possession"

_ROUTINE = {
    *(None, Reason.MISSED, Reason.INTERCEPTED, Reason.TACKLE, Reason.GATHERED, Reason.PASSED, Reason.KICKED),
    *(Reason.CAUGHT, Reason.SCRUM_WON, Reason.LINE_OUT_WON, Reason.CLEARED, Reason.IN_GOAL, Reason.PLAYED_ON),
}
"""The players saw these for themselves, and need only know that the referee agrees."""
_NO_NEWS = {(CallKind.LOOSE_BALL, Reason.PASSED), (CallKind.NOTED, Reason.PLAYED_ON)}
"""The same side carries on, so there is not even a tone."""
_SOUNDS = {
    CallKind.HALF_TIME: Sound.HALF_TIME,
    CallKind.FULL_TIME: Sound.FULL_TIME,
    CallKind.CANNOT_SEE: Sound.TROUBLE,
    CallKind.CAN_SEE: Sound.ALL_WELL,
}
_GROUP_SOUNDS = {Group.SCORE: Sound.SCORE, Group.TIME: Sound.NOTED, Group.NOTE: Sound.NOTED}
_TALLIED = Trait.SCORE | Trait.SHOT
_TONES: dict[Team | None, Sound] = {Team.HOME: Sound.HOME, Team.AWAY: Sound.AWAY}

BETWEEN_DIGITS_S = 0.4
"""Long enough to type one."""
DIGITS_IN_A_GROUP = 3

_NOTICE_SOUNDS = {
    Notice.CAMERA_LOST: Sound.TROUBLE,
    Notice.DISK_FULL: Sound.TROUBLE,
    Notice.TEST: Sound.STOPPAGE,
}

ACKNOWLEDGEMENT = Utterance(Sound.NOTED)


def utterance_for(
    call: Call, state: State, teams: Mapping[Team, TeamName], talk: Talk, score_before: Score | None = None
) -> Utterance:
    """What to sound and say for a call.

    `score_before` is how it stood after the call before, so that a correction to it can be said.
    """
    script = _Script(call, state, _told_apart(teams), talk, score_before)
    if not call.sure:
        return Utterance(Sound.QUESTION, tuple(script.question()), Urgency.RULING, _DOUBT)
    sound, words = _sound(call), tuple(script.statement())
    if call.kind in (CallKind.CANNOT_SEE, CallKind.CAN_SEE):
        return Utterance(sound, words, Urgency.NEWS, VIEW)
    if call.amends:
        return Utterance(sound, words, Urgency.RULING, _DOUBT)
    if (call.kind, call.reason) in _NO_NEWS:
        return Utterance(None, words, topic=_POSSESSION)
    if script.is_routine:
        return Utterance(sound, words, topic=_POSSESSION)
    if call.kind.group in (Group.TIME, Group.NOTE) and not call.kind.has(Trait.ENDS_PERIOD):
        return Utterance(sound, words, topic=_DOUBT if call.reason is Reason.CORRECTED else None)
    return Utterance(sound, words, Urgency.RULING)


def answer_utterance(
    call: Call, state: State, teams: Mapping[Team, TeamName], remarks: Iterable[Say]
) -> Utterance:
    """The answer to "ref?": the call in full, and then the remarks. It was asked for, so it does not wait."""
    told = utterance_for(call, state, teams, Talk.CHATTY)
    return replace(told, words=(*told.words, *remarks), urgency=Urgency.RULING)


@dataclass(frozen=True)
class _Script:
    """The words for one call."""

    call: Call
    state: State
    teams: Mapping[Team, TeamName]
    talk: Talk
    score_before: Score | None

    @property
    def is_routine(self) -> bool:
        return self.call.kind.has(Trait.LIVE) and self.call.reason in _ROUTINE and not self._changes_score

    def question(self) -> Iterator[Words]:
        if asked := self.call.reason and self.call.reason.asked:
            yield asked
        if self.talk is Talk.CHATTY:
            yield from self._measurement()
        if award := list(self._award()):
            yield from (Say.BEST_GUESS, *award)
        if not asked:
            yield Say.IS_THAT_RIGHT

    def statement(self) -> Iterator[Words]:
        if self.talk is not Talk.CHATTY and self.is_routine:
            return
        gives_score = self._changes_score or self.call.kind.has(Trait.ENDS_PERIOD)
        if self.talk is Talk.QUIET and not gives_score:
            return
        if self.call.reason and self.call.reason.said and not self.call.kind.has(Trait.SHOT):
            yield self.call.reason.said
        yield from self._award()
        if gives_score:
            yield from self._score()
        if self.talk is Talk.CHATTY and not self.is_routine:
            yield from self._measurement()
            yield from self._what_next()

    @property
    def _changes_score(self) -> bool:
        call = self.call
        if call.kind.has(_TALLIED) or call.ruling_id.kind.has(_TALLIED):
            return True
        by_the_players = call.amends or call.reason in (Reason.CORRECTED, Reason.RETAKE)
        return bool(by_the_players) and self.score_before not in (None, self.state.score)

    def _award(self) -> Iterator[Words]:
        call, state = self.call, self.state
        match call.kind:
            case CallKind.FULL_TIME:
                yield Say.FULL_TIME
            case CallKind.HALF_TIME:
                yield Say.HALF_TIME if state.clock.period == 0 else Say.END_OF_PERIOD
            case CallKind.BACK:
                yield Say.PUT_BACK
            case CallKind.SHOOT_OUT if not state.shots and call.reason is None:
                yield Say.SHOOT_OUT
            case CallKind.ADVICE if call.rule is None:
                return
        if call.kind in phrases.STATEMENTS:
            yield phrases.STATEMENTS[call.kind]
        elif call.team and call.kind in phrases.AWARDS:
            yield from (self._award_phrase(), self.teams[call.team])

    def _award_phrase(self) -> str:
        call, term = self.call, self.state.rules.terms.get(self.call.kind)
        if term and phrases.award_of(term) in PHRASES:
            return phrases.award_of(term)
        if call.kind is CallKind.FREE_KICK and call.direct is not None:
            return Say.DIRECT if call.direct else Say.INDIRECT
        if call.kind is CallKind.CARD and call.reason in phrases.CARDS:
            return phrases.CARDS[call.reason]
        return phrases.AWARDS[call.kind]

    def _score(self) -> Iterator[Words]:
        """Such as "red twenty, blue three". Two numbers side by side would be heard as one."""
        score = self.state.shoot_out_score if self.state.shots else self.state.score
        if self.state.shots and self.call.kind is CallKind.FULL_TIME:
            yield Say.ON_SHOTS
        if max(score.home, score.away) > phrases.LARGEST_NUMBER:
            return
        for team in Team:
            yield replace(self.teams[team], leads=True)
            yield from phrases.closing_number(score[team])

    def _measurement(self) -> Iterator[Words]:
        gap_mm, margin_mm = self.call.deciding_gap_mm, self.call.margin_mm
        if gap_mm is not None and gap_mm < phrases.LARGEST_NUMBER:
            yield from (Say.GAP, *_millimetres(gap_mm))
        elif margin_mm is not None and abs(margin_mm) < CLOSE_MM:
            yield from (Say.MARGIN, *_millimetres(abs(margin_mm)))

    def _what_next(self) -> Iterator[Words]:
        call, state, phase = self.call, self.state, self.state.phase
        if call.kind is CallKind.HALF_TIME and (period := periods.next_period(state)):
            if state.clock.period + 1 == len(state.rules.timing.halves):
                yield Say.EXTRA_TIME
            if period.changes_ends:
                yield Say.CHANGE_ENDS
            yield from (phrases.AWARDS[CallKind.KICK_OFF], self.teams[phase.team])
        elif isinstance(phase, Restart) and call.kind is CallKind.TRY and phase.kind is CallKind.CONVERSION:
            yield Say.CONVERSION_NEXT
        elif isinstance(phase, Restart) and (call.kind.has(_TALLIED) or call.kind is CallKind.KICK_MISSED):
            yield from (phrases.AWARDS[phase.kind], self.teams[phase.team])
        elif isinstance(phase, Restart) and phase.kind is call.kind:
            left = shared_judges.flicks_left(state.scene_at(call.t), phase.team)
            if left in phrases.FLICKS:
                yield from (phrases.FLICKS[left], self.teams[phase.team])


def notice_utterance(what: Notice) -> Utterance:
    topic = VIEW if what in (Notice.CAMERA_LOST, Notice.CAMERA_BACK) else what
    return Utterance(_NOTICE_SOUNDS.get(what, Sound.ALL_WELL), (NOTICES[what],), Urgency.NEWS, topic)


def code_utterance(code: str) -> Utterance | None:
    words: list[Words] = []
    for place, digit in enumerate(int(each) for each in code if each.isdecimal()):
        words += [BETWEEN_DIGITS_S] * (2 if place and place % DIGITS_IN_A_GROUP == 0 else 1)
        words += number(digit) if digit else [Say.ZERO]
    return Utterance(Sound.NOTED, (Say.CODE, *words), Urgency.NEWS, "code") if words else None


def _sound(call: Call) -> Sound:
    """A whistle if play stops, and otherwise the tone of the side that has the ball."""
    if sound := _SOUNDS.get(call.kind) or _GROUP_SOUNDS.get(call.kind.group):
        return sound
    stops = call.kind.has(Trait.RESTART | Trait.SHOT) or call.kind.group is Group.OFFENCE
    return Sound.STOPPAGE if stops else _TONES.get(call.team, Sound.NOTED)


def _told_apart(teams: Mapping[Team, TeamName]) -> Mapping[Team, TeamName]:
    """The teams' names for speaking: home and away, unless they have two colours that can be said."""
    colours = {name.colour for name in teams.values() if phrases.colour(name.colour)}
    if len(colours) == len(Team):
        return teams
    return {team: TeamName(team.value, name.name) for team, name in teams.items()}


def _millimetres(length_mm: float) -> list[str]:
    if length_mm < 1:
        return [Say.UNDER_A_MILLIMETRE]
    return [Say.A_MILLIMETRE] if round(length_mm) == 1 else [*number(round(length_mm)), Say.MILLIMETRES]
