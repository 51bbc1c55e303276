"""Kick-offs, conversions, scrums and line-outs: setting them out by hand, and putting the ball in play."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.matchsim.finger import Plan
from benchmarks.matchsim.pitch import forward
from benchmarks.matchsim.rugby import set_pieces
from benchmarks.matchsim.rugby.flick import Flick, Ruling, Turn
from benchmarks.matchsim.rugby.handiwork import Handiwork, Places
from benchmarks.matchsim.rugby.pitch import CLOSE, EXITS, KICKER_BASE, SCRUMMER
from benchmarks.matchsim.take import RATE
from benchmarks.matchsim.vectors import bearing, heading
from benchmarks.matchsim.world import GRAVITY


def line_up(table: Handiwork, kicking: int) -> np.ndarray:
    depths = [32 if team == kicking else 10 * table.pitch.yard + 55 for team in (0, 1)]
    places = np.concatenate(
        [table.bots.formation(team, np.array([0, 1e-3 * forward(team)]), depths[team]) for team in (0, 1)]
    )
    for i in table.pitch.team(kicking):  # leave room for the kicker, and for the finger behind him
        if abs(places[i, 1]) < 42 and abs(places[i, 0]) < 85:
            places[i, 0] = -forward(kicking) * (95 + 0.3 * abs(places[i, 0]))
    taken = dict.fromkeys(range(table.pitch.figures), np.array([0, 5000]))

    def encroaches(figure: int, at: np.ndarray) -> bool:
        return bool(forward(figure // table.pitch.side) * at[0] > -18 or np.linalg.norm(at) < 55)

    for i, place in enumerate(places):
        taken[i] = table.free(place, i, taken, partial(encroaches, i))
    return np.array(list(taken.values()))


def _set_out(
    table: Handiwork,
    team: int,
    places: Places,
    keep_off: Callable[[np.ndarray], object],
    backs: Places | None = None,
) -> None:
    """Put pieces in their places, and anyone in the way aside. `team` carries whatever is not a figure."""
    pitch, at, places = table.pitch, table.world.at, dict(places)
    for i in range(pitch.figures):
        crowds = any(
            np.linalg.norm(at[i] - place[:2]) < table.radius(j) + pitch.base + 4
            for j, place in places.items()
        )
        if i not in places and (
            i in (backs or {}) or keep_off(at[i]) or crowds or i in (*table.world.gone, *table.world.fallen())
        ):
            places[i] = table.free(
                (backs or {}).get(i, np.clip(at[i], -pitch.half, pitch.half)), i, places, keep_off
            )
    table.carry([(i // pitch.side if i < pitch.figures else team, i, place) for i, place in places.items()])


def _backs(table: Handiwork, spot: np.ndarray) -> Places:
    """New places for the backs who are offside, and for the three a side who are most out of position."""
    pitch, at = table.pitch, table.world.at
    places: Places = {}
    for team in (0, 1):
        wanted = dict(zip(pitch.team(team), table.bots.formation(team, spot, 45), strict=True))
        astray = sorted(pitch.backs(team), key=lambda i: -np.linalg.norm(at[i] - wanted[i]))
        places |= {
            i: wanted[i]
            for k, i in enumerate(astray)
            if forward(team) * (at[i, 0] - spot[0]) > -30
            or (k < 3 and np.linalg.norm(at[i] - wanted[i]) > 150)
        }
    return places


def _boot(
    table: Handiwork,
    turn: Turn,
    aim: float,
    flight: Callable[[], tuple[float, float, float]],
    judge: Callable[[Flick, Turn], Ruling],
) -> Ruling:
    """Stand the kicker behind the ball and work him. `flight` draws a bearing, an elevation and a speed."""
    rng, kicker = table.rng, table.pitch.kicker(turn.team)
    table.carry(
        [
            (
                turn.team,
                kicker,
                table.pose(
                    kicker, table.world.at[-1] - heading(aim) * (KICKER_BASE + table.pitch.ball_long + 2), aim
                ),
            )
        ]
    )
    table.pause((0.5, 0.9), (0.9, 1.6))

    def start() -> Plan:
        angle, rise, speed = flight()
        table.world.launch(
            np.r_[heading(angle) * np.cos(rise), np.sin(rise)] * speed,
            np.r_[heading(angle - np.pi / 2) * rng.uniform(10, 60), 0] + rng.normal(0, 10, 3),
        )
        return Plan(kicker, aim, speed, turn.phase)

    return table.attempt(start, lambda flick: judge(flick, turn), 40)


def kick_off(table: Handiwork, turn: Turn, spot: np.ndarray) -> Ruling:
    rng, pitch, at = table.rng, table.pitch, table.world.at
    if table.log["flicks"]:
        wanted = line_up(table, turn.team)
        places = {
            i: wanted[i]
            for i in range(pitch.figures)
            if np.linalg.norm(at[i] - wanted[i]) > 60 or forward(i // pitch.side) * at[i, 0] > -20
        }
        _set_out(
            table, turn.team, places | {table.ball: np.zeros(2)}, lambda place: np.linalg.norm(place) < 55
        )
    aim = bearing([forward(turn.team), 0]) + rng.uniform(-0.5, 0.5)
    ruling = _boot(
        table,
        turn,
        aim,
        lambda: (aim + rng.normal(0, 0.05), rng.uniform(0.55, 0.85), rng.uniform(800, 1150)),
        set_pieces.kick_off,
    )
    table.carry([(turn.team, pitch.kicker(turn.team), table.parked(pitch.kicker(turn.team)))])
    return ruling


def conversion(table: Handiwork, turn: Turn, spot: np.ndarray) -> Ruling:
    rng, pitch, end, posts = table.rng, table.pitch, forward(turn.team), table.pitch.goal(1 - turn.team)
    goal = np.array([end * pitch.goal_line, 0])
    tee = np.array([goal[0] - end * (rng.uniform(150, 230) + 0.4 * abs(spot[1])), spot[1]])
    aim, distance = bearing(goal - tee), float(np.linalg.norm(goal - tee))
    places = {table.ball: table.pose(table.ball, tee, aim)} | (
        {posts: np.r_[goal, table.parked(posts)[2:]]} if pitch.posts_back else {}
    )
    _set_out(table, turn.team, places, lambda place: np.linalg.norm(place - tee + heading(aim) * 20) < 60)

    def flight() -> tuple[float, float, float]:
        rise, height = rng.uniform(0.65, 0.85), pitch.posts[1] + rng.normal(45, 30)
        return (
            aim + rng.normal(0, 0.07),
            rise,
            distance / np.cos(rise) * np.sqrt(GRAVITY / 2 / max(distance * np.tan(rise) - height, 30)),
        )

    ruling = _boot(table, turn, aim, flight, set_pieces.conversion)
    props = [pitch.kicker(turn.team)] + [posts] * pitch.posts_back
    homes = {prop: table.parked(prop) for prop in props}
    _set_out(
        table,
        turn.team,
        homes | {table.ball: table.free(np.zeros(2), table.ball, homes)},
        lambda place: False,
    )
    return ruling


def scrum(table: Handiwork, turn: Turn, spot: np.ndarray) -> Ruling:
    rng, pitch, world = table.rng, table.pitch, table.world
    centre, step = spot + rng.normal(0, 3, 2), 2 * pitch.base + 3
    pack = np.array(
        [(0, 0), (-0.05, -0.97), (-0.05, 0.97), (0.9, -0.5), (0.9, 0.5), (0.95, -1.5), (0.95, 1.5), (1.8, 0)]
    ) * step + [SCRUMMER[0] + pitch.base + 5, 0]
    places = {
        table.ball: np.add(centre, [0, -np.sign(spot[1]) * 95]),
        pitch.scrummer: table.pose(pitch.scrummer, centre, rng.normal(0, 0.04)),
    }
    for team in (0, 1):
        places |= {
            i: centre + offset * [-forward(team), 1] + rng.normal(0, 0.4, 2)
            for i, offset in zip(pitch.forwards(team), pack, strict=False)
        }
    _set_out(
        table,
        turn.team,
        places,
        lambda place: np.linalg.norm(place - centre) < 100 or np.linalg.norm(place - places[table.ball]) < 40,
        _backs(table, spot),
    )
    height, way = SCRUMMER[2] + rng.uniform(36, 50), heading(rng.choice(EXITS[:4]))
    fall = np.minimum(GRAVITY / 2 * (np.arange(260) / RATE) ** 2, height - pitch.ball)
    out = np.linspace(0, 1 / np.linalg.norm(way / SCRUMMER[:2]) + pitch.ball_long + 2, 170)
    table.handle_ball(
        turn.team,
        np.r_[centre, height],
        np.zeros((0, 3)),
        np.r_[np.outer(fall, [0, 0, -1]), np.c_[np.outer(out, way), 0 * out - fall[-1]]],
    )

    def start() -> Plan:
        angle, speed = bearing(way * [1.35, 1]) + rng.normal(0, 0.12), rng.uniform(200, 300)
        world.launch(
            np.r_[heading(angle) * speed, 0],
            np.r_[heading(angle + np.pi / 2) * speed / pitch.ball_long, rng.normal(0, 5)],
        )
        return Plan(table.ball, angle, speed, "scrum")

    dropped = table.log["carries"][-1]["end"]
    ruling = table.attempt(start, lambda flick: set_pieces.scrum(flick, centre), 15)
    ruling.calls[0]["t"] = round(dropped, 3)
    table.carry([(turn.team, pitch.scrummer, table.parked(pitch.scrummer))])
    return ruling


def line_out(table: Handiwork, turn: Turn, spot: np.ndarray) -> Ruling:
    rng, pitch, inwards = table.rng, table.pitch, -np.sign(spot[1])
    apart, step = CLOSE / 2 + pitch.base + rng.uniform(2, 5), 2 * pitch.base + rng.uniform(3, 7)
    places: Places = {}
    for team in (0, 1):
        places |= {
            i: np.add(spot, [-forward(team) * apart, inwards * (5 * pitch.yard + k * step)])
            + rng.normal(0, 0.5, 2)
            for k, i in enumerate(pitch.forwards(team))
        }
    length = 5 * pitch.yard + len(pitch.forwards(0)) * step
    if table.ball not in table.world.gone:
        places[table.ball] = spot - [0, inwards * 35]
    _set_out(
        table,
        turn.team,
        places,
        lambda place: abs(place[0] - spot[0]) < apart + 25 and inwards * (place[1] - spot[1]) < length + 25,
        _backs(table, spot),
    )
    toss = np.array([0, inwards * 430, 150])
    table.handle_ball(
        turn.team,
        np.r_[spot - [0, inwards * 32], 38],
        np.outer((np.arange(100) / RATE) ** 2 / 0.2, toss),
        np.zeros((0, 3)),
    )

    def start() -> Plan:
        table.world.launch(toss + rng.normal(0, [45, 50, 40]), rng.normal(0, 18, 3))
        return Plan(table.ball, bearing(toss), 0, "line_out")

    return table.attempt(start, lambda flick: set_pieces.line_out(flick, spot), 60)


RESTARTS = {"kick_off": kick_off, "conversion": conversion, "scrum": scrum, "line_out": line_out}
