"""Kick-offs and scores in a line each, for tests that run through whole periods."""

from referee.table.geometry import Side
from referee.table.pieces import Team
from tests.rules.notation import Match

FIGURES = {Team.HOME: ("h9", "h7", "h10", "h2", "h3"), Team.AWAY: ("a9", "a4", "a5", "a2", "a3")}
_FORMATION = ((110, 0), (150, 150), (150, -150), (400, 100), (400, -100))


def forward(match: Match, team: str) -> Side:
    return match.state.home_attacks if team == Team.HOME else match.state.home_attacks.opposite


def striker(team: str) -> str:
    return FIGURES[Team(team)][0]


def line_up(match: Match, home_attacks: int) -> Match:
    """Both sides in their own halves, and the ball put on the spot."""
    for team, way in ((Team.HOME, home_attacks), (Team.AWAY, -home_attacks)):
        match.move(**{name: (-way * x, y) for name, (x, y) in zip(FIGURES[team], _FORMATION, strict=True)})
    if match.state.rules.game == "football":
        match.move(hk=(-home_attacks * 590, 0), ak=(home_attacks * 590, 0))
    return match.place(ball=(0, 0))


def kick_off(match: Match, team: str, home_attacks: int | None = None) -> Match:
    """By default the sides line up at the ends where the referee has them."""
    home_attacks = home_attacks or match.state.home_attacks
    way = home_attacks if team == Team.HOME else -home_attacks
    line_up(match, home_attacks)
    if match.state.rules.game == "rugby":
        return match.flick("ball", ball=(way * 200, 40), flew=True)
    return match.move(**{striker(team): (-way * 30, 0)}).flick(striker(team), "ball", ball=(way * 40, 40))


def goal(match: Match, team: str) -> Match:
    """A shot from inside the shooting area, by a figure that did not take the kick-off."""
    way, name = forward(match, team), FIGURES[Team(team)][1]
    return match.move(ball=(way * 450, 0), **{name: (way * 420, 0)}).flick(name, "ball", ball=(way * 630, 20))


def shoot_out_shot(match: Match, team: str, scores: bool) -> Match:
    match.place(ball=(315, 0), **{striker(team): (285, 0)})
    return match.flick(striker(team), "ball", ball=(630, 20 if scores else 150))


def gather(match: Match, team: str) -> Match:
    x, y = next(at.at for piece, at in match.layout.items() if piece.name == "ball")
    way, name = forward(match, team), striker(team)
    return match.flick(name, "ball", ball=(x + way * 10, y), **{name: (x - way * 25, y)})


def score_try(match: Match, team: str) -> Match:
    """The side has the ball: it runs into in-goal and grounds it."""
    way, name = forward(match, team), striker(team)
    match.move(ball=(way * 450, 100), **{name: (way * 420, 100)}).flick(name, "ball", ball=(way * 530, 100))
    return match.flick(name, "ball", ball=(way * 560, 100), **{name: (way * 520, 100)})


def kick_at_goal(match: Match, team: str, scores: bool = True, by: str = "ball") -> Match:
    way = forward(match, team)
    match.move(ball=(way * 250, 100)).strike(by)
    if by != "ball":
        match.touch("ball")
    return match.at_posts(20 if scores else -20, 40, way).settle(ball=(way * 560, 0), flew=True)
