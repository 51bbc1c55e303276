from dataclasses import replace

import pytest

from referee.output.speech.phrases import PHRASES, Say, closing_number, number
from referee.output.speech.script import answer_utterance, utterance_for
from referee.output.speech.utterance import Sound, TeamName, Urgency, Utterance
from referee.rules import CallKind, Reason, Score
from referee.rules.engine.shoot_out import Shot
from referee.rules.rule_sets import RULE_SETS
from referee.store.settings import Talk
from referee.table.pieces import Team
from tests.hardware.voice.listening import TEAMS
from tests.rules.notation import Match, football, rugby
from tests.rules.players import Players


def text(line: Utterance) -> str:
    words = (word for word in line.words if not isinstance(word, float))
    return " ".join(
        word.colour + "." * (not word.leads) if isinstance(word, TeamName) else word for word in words
    )


def last(match: Match, talk: Talk = Talk.NORMAL) -> Utterance:
    return utterance_for(match.last, match.state, TEAMS, talk)


def line(
    kind: str, reason: str | None = None, talk=Talk.NORMAL, state=None, teams=TEAMS, **details
) -> Utterance:
    state = state or football().state
    call = state.notice(0.0, CallKind(kind), Team.AWAY, "F1", reason and Reason(reason))
    return utterance_for(replace(call, **details), state, teams, talk)


def test_the_answer_to_ref_is_said_at_once_with_its_remarks():
    state = football().state
    call = state.notice(0.0, CallKind.PLAY_ON, Team.AWAY)
    answer = answer_utterance(call, state, TEAMS, (Say.NOTHING_WRONG, Say.SURE))
    assert text(answer) == "Play on, blue. I saw nothing wrong. I am sure."
    assert answer.urgency is Urgency.RULING


def test_a_stoppage_is_a_whistle_the_offence_and_the_award():
    offside = line("free_kick", "offside", direct=False, margin_mm=4.0)
    assert (offside.sound, text(offside)) == (Sound.STOPPAGE, "Offside. Indirect free kick to blue.")
    assert text(line("throw_in", "ball_out")) == "It is a throw for blue."


def test_tournament_rules_have_their_own_terms():
    state = football(rules="fistf").state
    assert text(line("free_kick", "foul", state=state, direct=True)) == "That was a foul. Free-flick to blue."
    unrecorded = replace(state, rules=replace(state.rules, terms={CallKind.CORNER: "angle"}))
    assert text(line("corner", state=unrecorded)) == "Corner to blue."


@pytest.mark.parametrize(
    ("score", "said"),
    [
        (Score(0, 1), "red nil. blue one."),
        (Score(2, 2), "red two. blue two."),
        (Score(20, 3), "red twenty. blue three."),
        (Score(47, 20), "red forty seven. blue twenty."),
        (Score(3, 100), "red three. blue a hundred."),
        (Score(3, 5000), ""),
    ],
)
def test_a_score_is_followed_by_the_score_however_quiet_the_referee(score, said):
    goal = line("goal", "in_the_net", Talk.QUIET, replace(football().state, score=score))
    assert (goal.sound, text(goal)) == (Sound.SCORE, f"It is a goal for blue. {said}".strip())


def test_every_number_is_said_differently_with_recorded_words():
    spoken = [tuple(number(value)) for value in range(200)]
    assert len(set(spoken)) == 200
    assert {word for words in spoken for word in words} <= PHRASES
    assert {word for value in range(200) for word in closing_number(value)} <= PHRASES


def test_a_shoot_out_is_scored_in_shots():
    shots = (Shot(Team.HOME, False), Shot(Team.AWAY, True))
    state = replace(football().state, score=Score(2, 2), shots=shots)
    assert text(line("shoot_out_goal", "in_the_net", state=state)) == "Scored by blue. red nil. blue one."
    assert text(line("full_time", state=state)) == "Full time. On shots red nil. blue one."


def test_the_score_is_said_again_when_the_players_change_it():
    match = football().say("award", "home", award="goal").say("undo")
    assert (
        text(utterance_for(match.last, match.state, TEAMS, Talk.QUIET, Score(1, 0)))
        == "Corrected. red nil. blue nil."
    )
    before = match.state.score
    match.say("score", "away", points=3)
    assert (
        text(utterance_for(match.last, match.state, TEAMS, Talk.QUIET, before))
        == "Corrected. red nil. blue three."
    )


@pytest.mark.parametrize("talk", [Talk.QUIET, Talk.NORMAL])
def test_a_question_has_its_chime_and_a_best_guess(talk):
    asked = line("scrum", "knock_on", talk, sure=False, gap_mm=51.0)
    assert (asked.sound, text(asked)) == (
        Sound.QUESTION,
        "Was that a knock-on? My best guess is Scrum to blue.",
    )


def test_a_goal_in_doubt_is_not_stated():
    assert (
        text(line("goal", "in_the_net", sure=False))
        == "Did it go in? My best guess is It is a goal for blue."
    )


def test_a_routine_change_of_possession_is_only_the_tone_of_the_side_that_has_it():
    for team, tone in (("home", Sound.AWAY), ("away", Sound.HOME)):
        missed = last(football(f"play:{team}").flick({"home": "h9", "away": "a4"}[team], ball=(0, 0)))
        assert (missed.sound, missed.words) == (tone, ())


def test_a_good_pass_is_met_with_silence():
    passed = line("loose_ball", "passed")
    assert (passed.sound, passed.words) == (None, ())


def test_a_quiet_referee_only_whistles_for_a_stoppage():
    foul = line("penalty", "foul", Talk.QUIET)
    assert (foul.sound, foul.words) == (Sound.STOPPAGE, ())


@pytest.mark.parametrize(
    ("measured", "said"),
    [
        ({"gap_mm": 56.2}, "The gap was fifty six millimetres."),
        ({"margin_mm": 0.4}, "The margin was under a millimetre."),
        ({"margin_mm": 1.2}, "The margin was a millimetre."),
        ({"margin_mm": 140.0}, ""),
        ({"margin_mm": float("nan")}, ""),
    ],
)
def test_a_chatty_referee_gives_close_margins_after_the_award(measured, said):
    assert (
        text(line("scrum", "knock_on", Talk.CHATTY, **measured)) == f"Knock-on. Scrum to blue. {said}".strip()
    )


def test_a_chatty_referee_says_what_happens_next():
    assert text(last(football().say("award", "home", award="goal"), Talk.CHATTY)).endswith(
        "Kick-off to blue."
    )
    assert text(last(rugby().say("award", "home", award="try"), Talk.CHATTY)).endswith("Now the conversion.")
    corner = last(football().say("award", "home", award="corner"), Talk.CHATTY)
    assert text(corner) == "Corner to red. Three positioning flicks for red."
    half_time = last(football("play:away").say("end_period"), Talk.CHATTY)
    assert text(half_time) == "Half time. red nil. blue nil. Change ends. Kick-off to blue."


def test_a_reason_with_no_spoken_words_leaves_the_award_alone():
    assert text(line("penalty", "awarded")) == "Penalty to blue."
    assert text(line("penalty", "awarded", sure=False)) == "My best guess is Penalty to blue. Is that right?"


@pytest.mark.parametrize("colours", [("red", "red"), ("red", "taupe")])
def test_teams_whose_colours_will_not_do_are_home_and_away(colours):
    teams = {team: TeamName(colour, colour) for team, colour in zip(Team, colours, strict=True)}
    assert text(line("corner", teams=teams)) == "Corner to away."


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=list(RULE_SETS))
def test_every_call_is_worded_from_the_phrases_and_only_a_kick_off_or_a_note_may_have_no_words(rules):
    state = (football if rules.game == "football" else rugby)(rules=rules.name).state
    wordless = set()
    for kind in CallKind:
        for reason in (None, *Reason):
            said = line(kind, reason, Talk.CHATTY, state)
            assert {word for word in said.words if isinstance(word, str)} <= PHRASES
            wordless |= set() if said.words else {kind}
    assert wordless == {CallKind.UNDER_WAY, CallKind.NOTED}


@pytest.mark.parametrize("seed", range(len(RULE_SETS)))
def test_every_question_in_an_unruly_match_is_put_in_its_own_words(seed):
    players, said = Players(seed), []
    for _ in range(60):
        players.forget().take_a_turn()
        said += [utterance_for(call, players.state, TEAMS, Talk.CHATTY) for call in players.made]
    assert len(said) > 10
    assert all(each.words[0].endswith("?") for each in said if each.sound is Sound.QUESTION)
