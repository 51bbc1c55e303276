"""Whoever adds a kind of call, and forgets one of the places that must know of it, fails here."""

import ast
from dataclasses import replace
from pathlib import Path

import pytest

import referee.rules
from referee.output.stats.counts import RESTARTS, SCORES
from referee.rules import CallKind, Group, Reason, Trait, begin, rule_set
from referee.rules.calls import kinds_with
from referee.rules.engine.phases import CENTRE_SPOT, Restart
from referee.rules.rule_sets import RULE_SETS
from referee.table.pieces import Team
from tests.rules.pitches import football_pitch, rugby_pitch

UNCOUNTED_RESTARTS = {"kick_off", "conversion", "mark", "play_the_ball", "must_pass", "shoot_out"}


def test_a_kind_or_a_reason_cannot_be_declared_without_its_row():
    with pytest.raises(ValueError, match="not enough values"):
        CallKind._new_member_(CallKind, "drop_ball")
    with pytest.raises(TypeError, match="headline"):
        Reason._new_member_(Reason, "dropped")


def test_the_kinds_that_score_are_those_that_a_rule_set_gives_points_for():
    assert {kind for rules in RULE_SETS.values() for kind in rules.points} == set(kinds_with(Trait.SCORE))
    assert {kind.group for kind in kinds_with(Trait.SCORE)} == {Group.SCORE}


def test_every_restart_and_score_is_worded_as_an_award():
    assert all(kind.words.endswith(" to {team}") for kind in kinds_with(Trait.RESTART | Trait.SCORE))


def test_the_players_can_award_every_restart_and_score():
    football = begin(rule_set("football"), football_pitch())
    states = (
        football,
        replace(football, phase=Restart(Team.HOME, CallKind.SHOOT_OUT)),
        begin(rule_set("rugby-union", ["carrying"]), rugby_pitch()),
        begin(rule_set("rugby-league", ["six-tackles"]), rugby_pitch()),
    )
    follows = {
        (kind, phase)
        for state in states
        for kind in CallKind
        if (phase := state.rules.follows(state.scene(state.stand_in(0)), kind, Team.HOME, CENTRE_SPOT))
    }
    assert set(kinds_with(Trait.SCORE)) <= {kind for kind, _ in follows}
    assert {phase.kind for _, phase in follows if isinstance(phase, Restart)} == set(
        kinds_with(Trait.RESTART)
    )


def test_the_statistics_count_every_score_and_restart():
    assert set(SCORES) == set(kinds_with(Trait.SCORE))
    assert set(RESTARTS) == set(kinds_with(Trait.RESTART)) - UNCOUNTED_RESTARTS


def test_every_judge_is_used():
    """A judge that no rule set seats would never give its call."""
    files = Path(referee.rules.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.returns)
    judges = {node.name for node in functions if ast.unparse(node.returns) in ("Ruling", "Ruling | None")}
    used = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    assert len(judges) > 100
    assert judges - used == set()
