from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from referee.table.camera import Camera
from referee.table.geometry import Point, Side
from referee.table.markings import Game
from referee.video.frame import Frame
from referee.vision.camera import realign
from referee.vision.camera.pose_tracker import Alignment, PoseTracker
from tests.scenery import Scene, camera_over, knocked, plain_pitch, plan_camera, worst_error_mm

CAMERA = camera_over(mm_per_px=1.4)
LOOKS = {
    "plain": {},
    "faint": {"cloth_rgb": (24, 124, 128), "paint_rgb": (46, 142, 145), "chequer": 0.05},
    "snow": {"cloth_rgb": (225, 230, 235), "paint_rgb": (150, 60, 60)},
}
CORNERS = np.array([[(-600.0, -400.0), (600.0, -400.0), (600.0, 400.0), (-600.0, 400.0)]])
SKIN, SLEEVE, HAIR = (200, 146, 112), (40, 84, 52), (58, 42, 32)


@cache
def empty_table(game: Game, look: str, waver_mm: float):
    pitch = plain_pitch(game, waver_mm)
    cloth = Scene(pitch, plan_camera(pitch), **LOOKS[look]).picture(noise=0.5)
    return pitch, cloth, Frame.from_rgb(0.0, Scene(pitch, CAMERA, **LOOKS[look]).picture())


class Watched:
    """A table whose lines have been seen once, in place."""

    def __init__(self, game: Game = Game.FOOTBALL, look: str = "plain", waver_mm: float = 0.0) -> None:
        self.pitch, self.cloth, self.first = empty_table(game, look, waver_mm)
        self.look, self.t = LOOKS[look], 0.0
        self.lines = PoseTracker(self.pitch, CAMERA, self.cloth)
        assert self.lines.check(self.first) is Alignment.HOLDING

    def scene(self, camera: Camera = CAMERA) -> Scene:
        return Scene(self.pitch, camera, **self.look)

    def show(self, picture, frames: int = 1) -> list[Alignment]:
        frame, seen = Frame.from_rgb(0.0, picture), []
        for _ in range(frames):
            self.t += 0.02
            seen.append(self.lines.check(replace(frame, t=self.t)))
        return seen

    def error_mm(self, camera: Camera) -> float:
        """How far from the truth a point read through the reference and the warp is, at the worst corner."""
        pixels = self.lines.pose.warp.luma(self.lines.reference.project(CORNERS))
        return float(np.linalg.norm(camera.locate(pixels) - CORNERS, axis=-1).max())


def lean_in(scene: Scene) -> Scene:
    """Two arms and a head, over about a third of the table."""
    scene.bar(Point(-560, -420), Point(-330, 60), 100, SKIN, 120)
    scene.bar(Point(-60, -420), Point(-10, 150), 100, SLEEVE, 120)
    scene.disc(Point(-220, -130), 230, HAIR, 450)
    return scene


def counted(monkeypatch, name: str) -> list:
    calls, real = [], getattr(realign, name)
    monkeypatch.setattr(realign, name, lambda *arguments: calls.append(name) or real(*arguments))
    return calls


@pytest.mark.parametrize("look", ["faint", "snow"])
def test_players_shadows_flicker_and_a_dimmer_lamp_are_no_knock(look):
    table = Watched(look=look)
    scene = lean_in(table.scene())
    rows, columns = np.ogrid[: CAMERA.size_px[1], : CAMERA.size_px[0]]
    shadow = 1 - 0.3 * (1 + np.tanh((columns - 700) / 15))
    for step in range(4):
        flicker = 1 + 0.08 * np.sin(rows / 40 + 2 * step)
        light = (shadow * flicker * (0.5 if step > 1 else 1))[..., None]
        assert set(table.show(scene.picture(light, noise=2.5, seed=step), 12)) == {Alignment.HOLDING}
        assert table.error_mm(CAMERA) < 0.3
    assert table.lines.reference == CAMERA


def test_a_still_table_is_never_searched(monkeypatch):
    table = Watched(look="faint")
    looks, scene = counted(monkeypatch, "look_near"), table.scene()
    for seed in range(6):
        table.show(scene.picture(noise=2.5, seed=seed), 10)
    assert not looks


@pytest.mark.parametrize(
    ("game", "look", "shift_mm", "turn_degrees"),
    [
        (Game.FOOTBALL, "plain", (53.5, 0, 0), (0, 0, 0)),  # the goal area lands on the goal line
        (Game.FOOTBALL, "faint", (10, -5, 4), (1.5, -2.5, 1)),
        (Game.RUGBY, "plain", (-45, 40, 0), (0, 0, 3)),
        (Game.RUGBY, "snow", (0, 0, 0), (-3, 0, 0)),
    ],
)
def test_a_knock_is_corrected_on_the_same_frame(game, look, shift_mm, turn_degrees):
    table, moved = Watched(game, look), knocked(CAMERA, shift_mm, turn_degrees)
    first, *later = table.show(table.scene(moved).picture(), 30)
    assert (first, set(later)) == (Alignment.CORRECTED, {Alignment.HOLDING})
    assert worst_error_mm(table.lines.camera, moved) < 0.3


@pytest.mark.parametrize(
    ("shift_mm", "alignment"), [((1.5, -1.5, 0), Alignment.HOLDING), ((30, 22, 0), Alignment.CORRECTED)]
)
def test_a_knock_is_followed_on_chalk_lines_with_a_player_in_the_way(shift_mm, alignment):
    table, moved = Watched(waver_mm=2.0), knocked(CAMERA, shift_mm)
    table.show(lean_in(table.scene()).picture())
    assert table.show(lean_in(table.scene(moved)).picture()) == [alignment]
    assert table.error_mm(moved) < 0.3


@pytest.mark.parametrize(
    ("look", "shift_mm", "turn_degrees"),
    [
        ("plain", (0.7, 0, 0), (0, 0, 0)),
        ("faint", (0, -0.7, 0), (0, 0, 0)),
        ("plain", (0, 0, 0), (0, 0, 0.056)),
        ("plain", (2, 0, 0), (0, 0, 0)),
        ("faint", (0, 2, 0), (0, 0, 0)),
        ("snow", (0, 0, 0), (0, 0, 0.16)),
        ("plain", (0, 0, 3.3), (0, 0, 0)),
        ("plain", (0, 0, 0), (0.15, -0.15, 0)),
        ("faint", (-5, 6, 0), (0, 0, 0)),
    ],
)
def test_a_small_move_is_absorbed_on_the_same_frame(look, shift_mm, turn_degrees):
    table, moved = Watched(look=look), knocked(CAMERA, shift_mm, turn_degrees)
    assert table.show(table.scene(moved).picture()) == [Alignment.HOLDING]
    assert table.lines.reference == CAMERA
    assert table.error_mm(moved) < 0.25
    assert worst_error_mm(table.lines.camera, moved) < 0.5


def test_noise_and_arms_do_not_shake_a_still_camera():
    table = Watched(waver_mm=2.0)
    pictures = [
        scene.picture(noise=2.5, seed=n)
        for n, scene in enumerate([table.scene(), lean_in(table.scene())] * 2)
    ]
    table.show(pictures[0], 50)
    settled = table.lines.pose.warp
    for picture in pictures * 3:
        table.show(picture, 5)
        assert table.lines.pose.warp.distance_px(settled) < 0.12


def test_the_few_lines_that_a_head_leaves_still_hold_but_less_surely():
    table = Watched()
    table.show(table.scene().picture(), 20)
    clear_mm, scene = table.lines.pose.sigma_mm, table.scene()
    scene.disc(Point(-130, -90), 760, HAIR, 450)
    assert set(table.show(scene.picture(), 60)) == {Alignment.HOLDING}
    assert table.lines.pose.in_view.mean() < 0.35
    assert 1.2 * clear_mm < table.lines.pose.sigma_mm < 0.5
    assert table.error_mm(CAMERA) < 0.5


def test_the_first_frame_is_refined_against_a_small_offset():
    pitch, cloth, frame = empty_table(Game.FOOTBALL, "plain", 0.0)
    lines = PoseTracker(pitch, knocked(CAMERA, (0.3, 0.1, 0)), cloth)
    assert lines.check(frame) is Alignment.CORRECTED
    assert worst_error_mm(lines.camera, CAMERA) < 0.1


def test_darkness_is_searched_a_few_times_a_second_and_then_recovered_from(monkeypatch):
    table = Watched()
    searches = counted(monkeypatch, "look_far")
    assert set(table.show(table.scene().picture(light=0.0, noise=3), 50)) == {Alignment.LOST}
    assert 2 <= len(searches) <= 5
    assert table.lines.camera == CAMERA
    moved = knocked(CAMERA, (20, 0, 0))
    seen = table.show(table.scene(moved).picture(), 15)
    assert (seen.count(Alignment.CORRECTED), seen[-1]) == (1, Alignment.HOLDING)
    assert worst_error_mm(table.lines.camera, moved) < 0.3


def test_another_table_with_the_same_boundary_is_lost():
    pitch, cloth, _ = empty_table(Game.FOOTBALL, "plain", 0.0)

    def shooting_at(x_mm: float):
        lines = {end: replace(pitch.shooting_lines[end], middle_mm=end * x_mm) for end in Side}
        return replace(pitch, shooting_lines=lines)

    for other in (shooting_at(303), shooting_at(315), plain_pitch(Game.RUGBY)):
        frame = Frame.from_rgb(0.0, Scene(other, CAMERA).picture())
        assert PoseTracker(pitch, CAMERA, cloth).check(frame) is Alignment.LOST


def test_a_frame_of_another_size_or_a_cloth_without_lines_is_lost():
    pitch, cloth, frame = empty_table(Game.FOOTBALL, "plain", 0.0)
    assert PoseTracker(pitch, CAMERA, cloth).check(Frame.from_rgb(0.0, cloth)) is Alignment.LOST
    assert PoseTracker(pitch, CAMERA, np.full_like(cloth, 90)).check(frame) is Alignment.LOST
