"""The options and numeric settings that change a rule set, mostly by swapping its judges."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from referee.rules.calls import CallKind
from referee.rules.engine.clock import TieBreak
from referee.rules.engine.judging import (
    AnyJudge,
    Change,
    RuleSet,
    Scene,
    SetUp,
    adding,
    seating_first,
    swapping,
)
from referee.rules.engine.phases import Carrying, Holding, Kicking, Loose, Passing, Phase
from referee.rules.engine.rulings import Ruling
from referee.rules.football import offside
from referee.rules.inputs import InputKind
from referee.rules.rugby import carrying, house, kicks, league, running, scrum
from referee.table import TWO_INCHES_MM, RugbyPitch

FOOTBALLS = ("football", "fistf")
RUGBIES = ("rugby-union", "rugby-league", "rugby-sevens")
LONGEST_BLOCK_MM = 150.0
"""H4."""

_Names = tuple[str, ...]
_LIVE = (Holding, Passing, Kicking, Loose, Carrying)
_SUPPORT = ("support", "optional-support", "support-on-passing")


@dataclass(frozen=True, slots=True)
class Option:
    """A named variation on the rules, and the changes that it makes to a rule set."""

    name: str
    clause: str
    about: str
    offered_in: tuple[str, ...]
    changes: tuple[Change, ...]
    needs: tuple[str, ...] = ()
    """Any one of these options."""
    excludes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Setting:
    """A number that a club's file may set, and its range."""

    name: str
    about: str
    least: float
    most: float
    needs: str | None = None
    """The option that it is a number for."""
    whole: bool = False


def _tie_break(tie_break: TieBreak) -> Change:
    return lambda rules: replace(rules, timing=replace(rules.timing, tie_break=tie_break))


def _giving(judge: AnyJudge, **arguments: object) -> Change:
    return swapping({judge: (partial(judge, **arguments),)})


def _restating(restate: Callable[[Scene[RugbyPitch, Phase], Ruling], Ruling]) -> Change:
    return lambda rules: replace(rules, restated=(*rules.restated, restate))


def _setting_up(kind: CallKind, set_up: SetUp) -> Change:
    return lambda rules: replace(rules, set_ups={**rules.set_ups, kind: set_up})


def _points_of_1978(rules: RuleSet) -> RuleSet:
    """In both codes only the try has changed since, by a point."""
    return replace(rules, points={**rules.points, CallKind.TRY: rules.points[CallKind.TRY] - 1})


def _short_blocks(rules: RuleSet) -> RuleSet:
    longest_mm = rules.choices.settings.get("longest_block_mm", LONGEST_BLOCK_MM)
    return seating_first("block_rest", partial(house.long_block, longest_mm=longest_mm), *_LIVE)(rules)


def _long_conversions(rules: RuleSet) -> RuleSet:
    back_mm = rules.choices.settings.get("conversion_back_mm")
    set_up = rules.set_ups[CallKind.CONVERSION]
    set_up = replace(set_up, checks=(partial(house.ball_far_enough_back, back_mm=back_mm), *set_up.checks))
    rules = _setting_up(CallKind.CONVERSION, set_up)(rules)
    return seating_first("posts", partial(house.conversion_from_afar, back_mm=back_mm), Kicking)(rules)


def _play_the_ball(rules: RuleSet) -> RuleSet:
    back = partial(league.defence_back, retreat_mm=rules.choices.settings.get("retreat_mm", TWO_INCHES_MM))
    set_up = SetUp("H12", checks=(back,), first="the defence retreats, and both sides rearrange")
    return _setting_up(CallKind.PLAY_THE_BALL, set_up)(rules)


def _close_passing(rules: RuleSet) -> RuleSet:
    return replace(rules, told={**rules.told, InputKind.PASSING: house.passing_when_close})


def _must_pass(flicks: int) -> Change:
    return _setting_up(CallKind.MUST_PASS, SetUp("H17", flicks, first="set the ball beside the carrier"))


def _rugby(
    name: str, clause: str, about: str, *changes: Change, needs: _Names = (), excludes: _Names = ()
) -> Option:
    """An option for all three codes of rugby."""
    return Option(name, clause, about, RUGBIES, changes, needs, excludes)


def _support(name: str, clause: str, about: str, flicks: Change, blocks: AnyJudge) -> Option:
    others = tuple(other for other in _SUPPORT if other != name)
    return _rugby(name, clause, about, flicks, swapping({running.second_block: (blocks,)}), excludes=others)


_carrying = partial(_rugby, needs=("carrying",))

_OPTIONS = (
    Option(
        "strict-offside",
        "F43",
        "Two defenders in the shooting area no longer put everyone onside.",
        ("football",),
        (swapping({offside.offside: (offside.strict_offside,)}),),
    ),
    Option(
        "extra-time",
        "F3",
        "A draw goes to extra time, and then to a shoot-out.",
        FOOTBALLS,
        (_tie_break(TieBreak.EXTRA_TIME),),
    ),
    Option(
        "golden-goal",
        "F4",
        "A draw goes to extra time, where the first goal wins, and then to a shoot-out.",
        FOOTBALLS,
        (_tie_break(TieBreak.GOLDEN_GOAL),),
    ),
    _rugby("1978-points", "R62", "A try is worth 4 in union and sevens, and 3 in league.", _points_of_1978),
    Option(
        "nrl-points",
        "R62",
        "A drop goal from beyond 40 scale metres is worth 2.",
        ("rugby-league",),
        (swapping({kicks.at_posts: (league.long_drop_goal,)}),),
        excludes=("1978-points",),
    ),
    _support(
        "support",
        "H1",
        "After playing the ball, the attack may flick one other figure into position.",
        seating_first("rest", house.support_flick, Holding, Passing, Kicking, Loose),
        house.one_block,
    ),
    _support(
        "optional-support",
        "H2",
        "The attack may flick a figure into position after each play; the defence then blocks twice.",
        seating_first("rest", house.support_flick, Holding, Passing, Kicking, Loose),
        partial(house.block_for_each_support, rule="H2"),
    ),
    _support(
        "support-on-passing",
        "H3",
        "Saying “passing” earns two positioning flicks, and the defence may answer each.",
        seating_first("rest", house.support_on_passing, Passing),
        partial(house.block_for_each_support, rule="H3"),
    ),
    _rugby("short-blocks", "H4", "A block that goes further than 150 mm is put back.", _short_blocks),
    _rugby(
        "retreat-first",
        "H5",
        "Support flicks and blocks go first to figures that are ahead of the ball.",
        seating_first("rest", house.support_retreats_first, *_LIVE),
        seating_first("block_rest", house.retreats_first, *_LIVE),
        needs=_SUPPORT,
    ),
    _rugby(
        "close-passing",
        "H6",
        "The runner may pass only from within two inches of the ball.",
        _close_passing,
        seating_first("touch", house.passed_from_afar, Passing),
    ),
    _rugby(
        "declared-kicks",
        "H7",
        "Every kick for ground is declared first.",
        seating_first("touch", house.undeclared_kick, Kicking),
        swapping({kicks.lofted_run: (house.undeclared_loft,)}),
    ),
    _rugby("no-knock-ons", "H8", "After a knock-on the opponents gather.", _restating(house.no_knock_on)),
    _rugby("long-conversions", "H9", "Conversions are taken from the kicker's own half.", _long_conversions),
    _rugby(
        "put-in-advantage",
        "H10",
        "The scrummer's neutral exits count for the side that puts in.",
        _giving(scrum.emerges, neutral_counts=True),
    ),
    _rugby("beginners", "H11", "Only seven figures each, while you learn.", partial(replace, figures=7)),
    Option(
        "six-tackles",
        "H12",
        "A runner who plays the ball into a defender and stays close keeps it, until the sixth time.",
        ("rugby-league",),
        (
            swapping({running.tackled: (league.tackle_counted,)}),
            _play_the_ball,
            _restating(league.count_afresh),
        ),
    ),
    _rugby(
        "carrying",
        "H13",
        "Once a side has the ball it is lifted off, and the carrier runs without it.",
        _restating(carrying.lifted),
        _must_pass(0),
    ),
    _carrying(
        "runs-by-quarters",
        "H14",
        "A run that ends beyond the next quarter loses the ball.",
        adding(carrying.overruns, before=carrying.runs_into_touch),
    ),
    _carrying(
        "stop-in-goal",
        "H15",
        "For a try, the carrier must stop inside in-goal.",
        adding(carrying.overshoots, before=carrying.crosses_the_line),
    ),
    _carrying(
        "contact-loses-ball",
        "H16",
        "A carrier who touches a defender is tackled, and loses the ball.",
        _giving(carrying.runs_into_a_defender, rule="H16"),
        excludes=("contact-forces-pass",),
    ),
    _carrying(
        "contact-forces-pass",
        "H16",
        "A carrier who touches a defender is tackled, and must pass.",
        _giving(carrying.runs_into_a_defender, rule="H16", keeps_it=True),
    ),
    _carrying(
        "standing-tackles",
        "H17",
        "A defender that hits the carrier while he is still makes him pass.",
        adding(carrying.tackled_standing, before=carrying.interference),
        excludes=("moving-tackles",),
    ),
    _rugby(
        "flicks-before-pass",
        "H17",
        "Each side has two positioning flicks before a forced pass.",
        _must_pass(2),
        needs=("standing-tackles", "moving-tackles", "contact-forces-pass"),
    ),
    _carrying(
        "covering-flick",
        "H18",
        "At a catch the defence has one flick, and cannot tackle until the receiver has run.",
        seating_first("block_touch", carrying.hit_at_the_catch, Carrying),
    ),
    _carrying(
        "moving-tackles",
        "H19",
        "Only a hit on a moving carrier makes him pass. Mind your figures: such hits are hard.",
        adding(carrying.tackled_moving, before=carrying.interference),
    ),
)

OPTIONS: Mapping[str, Option] = {option.name: option for option in _OPTIONS}
"""In the order in which they are applied."""

SETTINGS: Mapping[str, Setting] = {
    setting.name: setting
    for setting in (
        Setting("half_minutes", "The length of each half.", 1, 90),
        Setting("figures", "A side's figures, not counting a keeper.", 1, 15, whole=True),
        Setting("longest_block_mm", "How far a block may go.", 20, 1500, "short-blocks"),
        Setting(
            "conversion_back_mm",
            "How far from the goal line conversions are taken.",
            50,
            1200,
            "long-conversions",
        ),
        Setting("retreat_mm", "How far the defence retreats at a tackle.", 10, 300, "six-tackles"),
    )
}
