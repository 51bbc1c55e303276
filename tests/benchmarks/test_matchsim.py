import numpy as np
import pytest

from benchmarks.accuracy.takes import FedTake
from benchmarks.matchsim import audit, switches
from benchmarks.matchsim.games import play
from benchmarks.matchsim.picture import Studio
from benchmarks.matchsim.rugby import audit as rugby_audit
from benchmarks.matchsim.vectors import wrap
from referee.table.pieces import BALL
from referee.table.sighting import Motion

CLUB, _ = switches.parse(["club"])


@pytest.fixture(scope="module")
def fed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("take")
    play("football", 47, CLUB, seconds=8).save(folder / "club.take")
    return FedTake(folder / "club.take", folder, ["camera=phone"])


def test_switches_apply_from_left_to_right():
    happenings, look = switches.parse(["kitchen", "heads=off", "camera=pi", "toppling=off"])
    assert (happenings.bases, happenings.toppling) == ("classic", False)
    assert (look.camera, look.heads, look.sleeves) == ("pi", False, True)
    assert switches.nearest_preset(happenings) == "kitchen"
    with pytest.raises(ValueError, match="camera=drone"):
        switches.parse(["camera=drone"])


def test_footballs_labels_agree_with_the_paths(fed):
    count, faults = audit.labels(fed.take)
    assert (count > 1, faults) == (True, [])


def test_rugbys_labels_agree_with_the_paths():
    take = play("rugby", 3, CLUB, seconds=10, start="loose")
    count, faults = rugby_audit.labels(take, take.pitch)
    assert (count > 1, faults) == (True, [])


def test_blocks_can_come_while_the_ball_rolls_and_flicks_can_curl():
    take = play("football", 44, switches.parse(["club", "early_blocks", "curl"])[0], seconds=10)
    assert audit.labels(take)[1] == []
    blocks = [flick for flick in take.log["flicks"] if flick["kind"] == "block"]
    assert any(flick["ball_moved_mm"] > 5 and not flick["touched"] for flick in blocks)

    def swerve_rad(flick):
        x, y = take.at(flick["end"])[flick["figure"], :2] - flick["from"]
        return abs(wrap(np.arctan2(y, x) - flick["angle"]))

    assert max(map(swerve_rad, blocks)) > 0.15


def test_a_fed_take_is_hidden_where_its_mask_says(fed, hand_mesh):
    assert len(fed.sightings()[0].pieces) == 21, "odd keepers are left out"
    shares = {True: [], False: []}
    for sighting in fed.sightings()[::3]:
        for seen in sighting.pieces.values():
            if not seen.vacated:
                shares[seen.motion is Motion.HIDDEN].append(
                    sighting.occlusion.visible_share(seen.position.at, 10)
                )
    assert np.mean(shares[True]) < 0.2
    assert np.mean(shares[False]) > 0.95


def test_a_fed_take_is_corrected_for_parallax(fed, hand_mesh):
    last, poses = fed.sightings()[-1].pieces, fed.take.poses[-1]
    assert last[BALL].motion is Motion.STILL
    for number, piece in fed.pieces().items():
        assert np.linalg.norm(last[piece].position.at - poses[number, :2]) < 1.5


def test_silhouettes_hide_what_the_film_hides(fed, hand_mesh, opengl):
    studio = Studio(fed.take, fed.look)
    frames = [int(flick["t"] * studio.camera.fps) for flick in fed.take.log["flicks"]]
    filmed = np.array([studio.compose(fed.view.times[n])[1][:20] for n in frames])
    outlined = fed.view.hidden[frames, :20]
    either = (filmed > 0.1) | (outlined > 0.1)
    assert either.sum() >= len(frames)
    assert np.abs(filmed - outlined)[either].mean() < 0.15
