"""Disputes: what a bundle holds, how it is marked, and bundles from strangers."""

import base64
import io
import json
import math
import shutil
import zipfile
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
from PIL import Image

from referee.app.review import Request, review
from referee.disputes import saving
from referee.disputes.bundle import CLIP, DISPUTE, LARGEST_BYTES, TABLE, read_bundle
from referee.disputes.clip import blanked, decode_clip, encode_clip
from referee.disputes.schema import Assessment, PlayersVerdict, Ruled
from referee.disputes.scoring import Mark, Scored, Unusable, bundles_in, mark, score
from referee.errors import InputError
from referee.match import pipeline
from referee.rulebook.choosing import RuleFlags
from referee.rules import CallKind, Input, InputKind
from referee.store.recordings import SourceRecording, save_sources
from referee.table.geometry import Point
from referee.table.pieces import Team
from referee.video.footage import Footage
from referee.video.frame import Encoding, Frame
from referee.video.timing import ReadOptions
from tests.disputes.findings import briefly
from tests.store.stock import corrected

ROOT = Path(__file__).parents[2]
DISPUTES = ROOT / "disputes"
FORMAT_1 = DISPUTES / "rendered-corner-played-twice.zip"
"""Released, and so never to be made again."""
CORNER = ROOT / "sample_footage" / "football-webcam" / "corner.mp4"
CONTRIBUTED = [(path, False) for path in bundles_in(DISPUTES)]
CONTRIBUTED += [(path, True) for path in sorted(DISPUTES.glob("known-wrong/[!.]*"))]

SOUND = b"We never should have let him keep goal. "
TAGS = {"location": "+51.5560-000.2796/", "title": "Cup final at ours", "model": "Pocket Camera Nine"}
FILMED = "2031-05-17T15:00:00"
NAMES = {Team.HOME: "Pantry Rovers", Team.AWAY: "Attic Athletic"}


@pytest.mark.parametrize(("path", "known_wrong"), CONTRIBUTED, ids=[path.stem for path, _ in CONTRIBUTED])
def test_a_contributed_dispute_is_not_called_wrongly(path, known_wrong):
    scored = score(path)
    assert isinstance(scored, Scored), scored.why
    advice = "It is no longer wrong: move it up into disputes/." if known_wrong else scored.today
    assert (scored.mark is Mark.WRONG) == known_wrong, advice


def test_format_1_is_still_read():
    bundle = read_bundle(FORMAT_1)
    verdict, opening = bundle.dispute.verdict, bundle.dispute.case.opening
    assert (verdict.call, verdict.team) == (CallKind.FREE_KICK, Team.AWAY)
    assert (opening.phase, opening.restart, opening.team) == ("restart", CallKind.CORNER, Team.HOME)
    assert bundle.dispute.is_reproduced
    assert next(decode_clip(bundle.clip)).size_px == bundle.table.camera.size_px == (1280, 720)


# Saving


def as_a_phone_saves_it(path, until_s):
    """The sample's pictures, with sound, a place, a date and a camera's name."""
    options = {"movflags": "use_metadata_tags"}
    with av.open(CORNER) as source, av.open(path, "w", "mov", container_options=options) as copy:
        copy.metadata.update(TAGS, creation_time=FILMED)
        video = copy.add_stream("libx264", 30, {"preset": "ultrafast", "crf": "18"}, width=1280, height=720)
        audio = copy.add_stream("pcm_s16le", 8000, layout="mono")
        said = av.AudioFrame.from_ndarray(np.frombuffer(SOUND * 400, np.int16)[None], "s16", "mono")
        said.sample_rate, said.pts, said.time_base = 8000, 0, Fraction(1, 8000)
        copy.mux([*audio.encode(said), *audio.encode(None)])
        for picture in takewhile(lambda picture: picture.time < until_s, source.decode(video=0)):
            copy.mux(video.encode(picture))
        copy.mux(video.encode(None))
    return path


@pytest.fixture(scope="module")
def table():
    return read_bundle(FORMAT_1).table


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory, table):
    """A shot goes out for a corner, call 1. The camera has been knocked since it was calibrated."""
    folder = tmp_path_factory.mktemp("our kitchen")
    video = as_a_phone_saves_it(folder / "IMG_4471.mov", until_s=3.2)
    x, y, z = table.camera.position_mm
    calibrated = replace(table, camera=replace(table.camera, position_mm=(x + 25, y, z)))
    review(
        Request(
            (video,), folder / "match", calibrated, RuleFlags(start="play:home"), names=NAMES, report=False
        )
    )
    save_sources([SourceRecording((video,), ReadOptions(), 0.0)], folder / "match", folder / "match")
    return SimpleNamespace(folder=folder / "match", video=video)


@pytest.fixture
def match(reviewed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(reviewed.folder, tmp_path / "match")


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_bundle_holds_the_table_and_nothing_else_of_the_recording(referee, reviewed, match, table):
    Path("dispute-call-1.zip").write_bytes(b"an earlier one")
    ran = referee("dispute", "save", match, 1, "--verdict", "Right", "--note", "Off their full back")

    assert (ran.status, ran.err) == (0, "")
    assert Path("dispute-call-1.zip").read_bytes() == b"an earlier one"
    path = Path("dispute-call-1-2.zip")
    members, recording = members_of(path), reviewed.video.read_bytes()
    planted = [SOUND, *(tag.encode() for tag in TAGS.values())]
    assert all(secret in recording for secret in planted)
    names = [word.encode() for word in (*NAMES.values(), "IMG_4471", "our kitchen", FILMED[:10])]
    for content in (path.read_bytes(), *members.values()):
        assert not [secret for secret in (*planted, *names) if secret in content]
    with av.open(io.BytesIO(members[CLIP])) as clip:
        assert [stream.type for stream in clip.streams] == ["video"]
        assert set(clip.metadata) <= {"major_brand", "minor_version", "compatible_brands", "encoder"}
        assert "creation_time" not in clip.streams[0].metadata

    bundle = read_bundle(path)
    assert bundle.dispute.verdict == PlayersVerdict(call="corner", team="home", note="Off their full back")
    assert bundle.dispute.is_reproduced
    [then], [now] = bundle.dispute.in_match.calls, bundle.dispute.on_clip.calls
    assert now.margin_mm == pytest.approx(then.margin_mm, abs=1.0)
    corner = Point(table.pitch.length_mm / 2, table.pitch.width_mm / 2)
    assert math.dist(bundle.table.camera.project(corner), table.camera.project(corner)) < 1.0
    with Footage([reviewed.video]) as footage:
        filmed, sent = next(iter(footage)).rgb().astype(int), next(decode_clip(bundle.clip)).rgb().astype(int)
    assert np.ptp(sent[:, :20]) <= 2 < 20 < np.ptp(filmed[:, :20])
    assert np.abs(sent - filmed)[100:-100, 200:-200].mean() < 2


def test_the_verdict_is_the_players_correction_and_a_referee_that_disagrees_is_wrong(referee, match):
    corrected(match, Input(0.0, InputKind.OTHER_TEAM, call=1))
    assert referee("dispute", "save", match, 1, "--out", "ours/corner.zip").status == 0

    ran = referee("dispute", "score", "ours", "--json")

    assert ran.status == 1
    [scored], totals = json.loads(ran.out).values()
    assert (scored["verdict"]["call"], scored["verdict"]["team"]) == ("goal_kick", "away")
    assert [call["call"] for call in scored["today"]["calls"]] == ["corner"]
    assert totals == {"right": 0, "asked": 0, "wrong": 1, "unusable": 0, "changed": 0}


def test_something_missed_is_saved_by_its_time_and_a_clip_that_differs_is_owned_up_to(
    referee, match, monkeypatch
):
    other = Assessment(calls=(Ruled(t=1.0, call="throw_in", team="home", sure=False),))
    monkeypatch.setattr(saving, "retry", lambda *_: other)

    ran = referee("dispute", "save", match, "--at", "0:01.6", "--verdict", "free kick:attic athletic")

    assert ran.status == 0
    assert "Not in dispute: corner:home." in ran.out
    assert "On the clip alone the referee says throw_in:home?" in ran.err
    dispute = read_bundle(Path("dispute-at-2s.zip")).dispute
    assert dispute.verdict == PlayersVerdict(call="free_kick", team="away")
    assert [each.call for each in dispute.in_match.undisputed] == [CallKind.CORNER]
    assert mark(dispute.in_match, dispute.verdict) is Mark.WRONG


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--verdict nothing", "either the number of a call, or --at"),
        ("1", "Say what the call should have been"),
        ("9 --verdict nothing", "no call 9"),
        ("1 --verdict half_time", "The kinds are possession,"),
        ("1 --verdict corner:them", "must be one of pantry rovers, attic athletic, home, away"),
        ("--at soon --verdict goal", "such as 12:03.5"),
        ("--at 7:00 --verdict goal", "The match runs from"),
        ("1 --verdict right --out match/match.db", "ends in .zip"),
        (f"1 --verdict right --note {'o' * 2001}", "the limit is 2000"),
    ],
    ids=lambda words: words[:30],
)
def test_a_dispute_that_cannot_be_saved_says_why(referee, match, words, message):
    ran = referee("dispute", "save", match, *words.split())
    assert ran.status == 2
    assert message in ran.err
    assert not list(Path().glob("*.zip"))


def test_a_recording_that_has_gone_is_said_to_have(referee, reviewed, match):
    moved = reviewed.video.rename("elsewhere.mov")
    try:
        ran = referee("dispute", "save", match, 1, "--verdict", "right")
    finally:
        moved.rename(reviewed.video)
    assert ran.status == 2
    assert "There is no recording of 0:01" in ran.err


def test_a_clip_shows_nothing_of_where_the_camera_is_pointed_once_it_has_left_the_table():
    bundle = read_bundle(FORMAT_1)
    pitch = next(decode_clip(bundle.clip))
    furniture = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
    room = Frame.from_rgb(1.0, furniture.repeat(80, axis=0).repeat(80, axis=1))
    kept = blanked([pitch, room, replace(pitch, t=2.0)], bundle.table)
    assert [np.ptp(frame.y) == 0 for frame in kept] == [False, True, False]


def test_a_clip_keeps_uneven_times_and_the_meaning_of_its_colours():
    encoding, times = Encoding(0.2126, 0.0722, full_range=True), [0.0, 0.017, 0.05, 0.31]
    planes = np.full((32, 48), 250, np.uint8), *np.full((2, 16, 24), 90, np.uint8)
    frames = list(decode_clip(encode_clip((Frame(t, *planes, encoding) for t in times), 0.31)))
    assert [frame.t for frame in frames] == pytest.approx(times, abs=1e-4)
    assert (frames[0].encoding, frames[0].y[0, 0]) == (encoding, 250)


# Marking


@pytest.mark.parametrize(
    ("said", "verdict", "expected"),
    [
        ("corner:home", "corner:home", "right"),
        ("corner:home", "corner", "right"),
        ("corner:home", "corner:away", "wrong"),
        ("corner:home", "nothing", "wrong"),
        ("corner:home?", "corner:home", "asked"),
        ("corner:home?", "goal_kick:away", "asked"),
        ("play_on:home?", "nothing", "asked"),
        ("back:home corner:home", "corner:home", "wrong"),
        ("", "nothing", "right"),
        ("", "play_on:home", "right"),
        ("", "goal:home", "wrong"),
        ("", "possession:home", "right"),
        ("", "possession:away", "wrong"),
    ],
)
def test_marks(said, verdict, expected):
    words = [(*each.rstrip("?").split(":"), each[-1] != "?") for each in said.split()]
    calls = tuple(Ruled(t=1.0, call=call, team=team, sure=sure) for call, team, sure in words)
    call, _, team = verdict.partition(":")
    assert (
        mark(Assessment(calls=calls, has_ball="home"), PlayersVerdict(call=call, team=team or None))
        == expected
    )


# Scoring


def remade(path, **changes):
    """The fixture, with members replaced or added. A function edits a member's JSON in place."""
    members = members_of(FORMAT_1)
    for name, change in changes.items():
        name = {"dispute": DISPUTE, "table": TABLE, "clip": CLIP}.get(name, name)
        if callable(change):
            change(document := json.loads(members[name]))
            change = json.dumps(document).encode()
        members[name] = change
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)
    return path


def test_in_a_second_half_each_keeper_is_found_at_its_new_end(tmp_path, monkeypatch):
    def change_ends(dispute):
        text = (
            json.dumps(dispute).replace('"home"', '"_"').replace('"away"', '"home"').replace('"_"', '"away"')
        )
        dispute.update(json.loads(text))

    def change_kits(table):
        table["home"], table["away"] = table["away"], table["home"]

    keepers, see = set(), pipeline.Pipeline.see

    def seeing(self, frame):
        decisions = see(self, frame)
        keepers.update(piece for piece in self.sighting.pieces if piece.keeper)
        return decisions

    monkeypatch.setattr(pipeline.Pipeline, "see", seeing)
    scored = score(remade(tmp_path / "second.zip", dispute=change_ends, table=change_kits))
    assert (briefly(scored.today), scored.mark) == (["free_kick home"], Mark.RIGHT)
    assert len(keepers) == 2


def blank_png(size_px):
    Image.new("1", size_px).save(content := io.BytesIO(), "PNG")
    return base64.b64encode(content.getvalue()).decode()


PLAYLIST = b"ffconcat version 1.0\nfile other.mp4\n"
FAULTS = {
    "newer": ({"dispute": lambda d: d.update(format=2), "more.bin": b""}, "newer referee (format 2"),
    "foreign": ({"dispute": b"[]"}, "not a dispute"),
    "garbled": ({"dispute": b"[" * 100_000}, "not JSON"),
    "field": ({"dispute": lambda d: d["case"]["opening"].update(team="us")}, "case.opening.team is missing"),
    "rules": ({"dispute": lambda d: d["case"]["laws"].update(rules="hockey")}, "no rules called 'hockey'"),
    "period": ({"dispute": lambda d: d["case"]["opening"]["clock"].update(period=9)}, "no period 9"),
    "escaping": ({"../../escaped.txt": b"out"}, "has no place in a bundle"),
    "swollen": ({"dispute": b" " * (LARGEST_BYTES[DISPUTE] + 1)}, "too large"),
    "clipless": ({"clip": None}, "no clip.mp4"),
    "playlist": ({"clip": PLAYLIST}, "not an MP4"),
    "tableless": ({"table": b"{}"}, "table.json is not a table file"),
    "vast pitch": ({"table": lambda t: t["pitch"].update(length_mm=1e7)}, "length_mm is outside the range"),
    "vast cloth": (
        {"table": lambda t: t.update(cloth_jpeg=blank_png((5000, 8)))},
        "not the size of its pitch",
    ),
    "absurd": ({"table": lambda t: t["camera"].update(size_px=[640, 480])}, "calibrated at 640 by 480"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_bundle_is_refused_by_its_fault(tmp_path, fault):
    changes, message = FAULTS[fault]
    path = remade(tmp_path / "faulty.zip", **changes)
    refused = score(path)
    assert isinstance(refused, Unusable)
    assert message in refused.why
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_is_scored_whatever_else_is_in_it(referee, tmp_path):
    def meddle(dispute):
        dispute["verdict"] = {"call": "nothing", "note": "Never!\x1b]0;title\x07\x9b2J\nright"}
        dispute["on_clip"] = {"calls": []}

    shutil.unpack_archive(remade(tmp_path / ".hidden.zip", dispute=meddle), tmp_path / "unzipped\x1b[2J")
    (tmp_path / "cut short.zip").write_bytes(FORMAT_1.read_bytes()[:100_000])
    (tmp_path / "notes.txt").write_text("Not a bundle.")

    ran = referee("dispute", "score", tmp_path)

    assert (ran.status, ran.err) == (1, "")
    assert [" ".join(line.split()) for line in ran.out.splitlines()] == [
        "Bundle Verdict Referee Mark",
        "cut short.zip unusable",
        "It is not a zip, or is damaged.",
        "unzipped [2J nothing free_kick:away wrong",
        "Changed: when saved it was nothing, right.",
        "Note: Never! ]0;title 2J right",
        "0 right, 0 asked, 1 wrong, 1 unusable, 1 changed since saving.",
    ]


def test_a_folder_with_nothing_to_score_cannot_be_used(referee, tmp_path):
    assert "Cannot read the folder" in referee("dispute", "score", tmp_path / "missing").err
    assert "no disputes" in referee("dispute", "score", tmp_path).err
    (tmp_path / "empty.zip").touch()
    assert referee("dispute", "score", tmp_path).status == 2


def test_a_bundle_that_a_mac_has_unzipped_and_zipped_again_is_read(tmp_path):
    moved = {f"dispute/{name}": content for name, content in members_of(FORMAT_1).items()}
    litter = dict.fromkeys(("dispute/", "dispute/.DS_Store", "__MACOSX/dispute/._clip.mp4"), b"")
    path = remade(tmp_path / "again.zip", dispute=None, table=None, clip=None, **moved, **litter)
    assert read_bundle(path).dispute == read_bundle(FORMAT_1).dispute


def test_a_bundle_that_the_referee_fails_on_is_reported(monkeypatch):
    monkeypatch.setattr(pipeline.Pipeline, "see", lambda *_: 1 / 0)
    assert "The referee failed on it (ZeroDivisionError" in score(FORMAT_1).why


def test_a_link_in_an_unzipped_bundle_is_not_followed(tmp_path):
    shutil.unpack_archive(FORMAT_1, tmp_path)
    (tmp_path / CLIP).unlink()
    (tmp_path / CLIP).symlink_to(CORNER)
    with pytest.raises(InputError, match=r"no clip\.mp4"):
        read_bundle(tmp_path)
