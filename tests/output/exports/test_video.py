import os
from unittest.mock import MagicMock, Mock

import av
import numpy as np
import pytest

from referee.app import matches
from referee.errors import InputError
from referee.output.exports import video
from referee.output.exports.screen import CAPTION_PX, HEADING_PX, Caption, Screen, Titles, Titling, blank
from referee.output.exports.video import CLOSING_S, HELD_S, annotated, highlights, worth_seeing
from referee.output.media import clips
from referee.output.pictures import typefaces
from referee.output.pictures.canvas import legible_names, warn_of_missing_letters
from referee.output.publish import publish_draft
from referee.rules import CallKind, Input, InputKind, Score
from referee.table.pieces import Team
from tests.output import filmed
from tests.output.filmed import NAMES, TABLE, ball_px, frames_of, listed, played, rgb, yellow_pixels

HISTORY = played()
NO_GOAL = played(Input(22.0, InputKind.PLAY_ON, call=listed(HISTORY, CallKind.GOAL).number))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With nothing filmed from 12 s to 15.5 s."""
    folder = tmp_path_factory.mktemp("match")
    filmed.film(folder, to_t=12.0)
    filmed.film(folder, from_t=15.5)
    return folder


def duration_s(path):
    with av.open(str(path)) as container:
        return container.duration / av.time_base


def parts(frames, shown_s):
    """The heading, the table and the caption that are on the screen then."""
    picture = rgb(next(frame for frame in reversed(frames) if frame.time <= shown_s + 1e-3))
    return picture[:HEADING_PX], picture[HEADING_PX:-CAPTION_PX], picture[-CAPTION_PX:]


def lettering(part):
    return int((part.max(-1) > 150).sum())


def differ(one, other):
    return (np.abs(one.astype(int) - other).max(-1) > 100).sum() > 30


def test_the_annotated_video_keeps_the_matchs_time_and_shows_each_call_at_its_moment(folder, tmp_path):
    shares = []
    annotated(
        folder,
        played(names={Team.HOME: "Спартак ⚽", Team.AWAY: "W" * 200}),
        tmp_path / "a.mp4",
        shares.append,
    )
    assert duration_s(tmp_path / "a.mp4") == pytest.approx(12.0 + CLOSING_S, abs=0.15)
    assert (shares, shares[-1]) == (sorted(shares), 1)
    frames = frames_of(tmp_path / "a.mp4")
    before, out, gap, dark, shot, goal = (parts(frames, t - 10) for t in (11.4, 11.6, 14.0, 16.5, 20.4, 20.6))
    assert lettering(before[2]) == yellow_pixels(before[1]) == 0
    assert min(lettering(out[2]), yellow_pixels(out[1]), yellow_pixels(goal[1])) > 200
    assert lettering(gap[1]) == 0 < yellow_pixels(gap[2])
    assert yellow_pixels(dark[2]) > 200
    score = np.s_[:, 280:410]
    assert not differ(before[0][score], shot[0][score])
    assert differ(shot[0][score], goal[0][score])
    assert ball_px(shot[1])[0] < ball_px(dark[1])[0] < ball_px(before[1])[0]


def test_a_highlight_has_its_lead_up_and_then_a_slow_replay_that_stops_on_the_call(folder, tmp_path):
    highlights(folder, HISTORY, tmp_path / "h.mp4")
    lead_up_s, replay_s = 3.0 + 1.05 + 0.8, 4 * 0.8
    assert duration_s(tmp_path / "h.mp4") == pytest.approx(lead_up_s + replay_s + HELD_S + CLOSING_S, abs=0.6)
    frames = frames_of(tmp_path / "h.mp4")
    places = [ball_px(parts(frames, shown_s)[1])[0] for shown_s in np.arange(lead_up_s + 0.8, 10.0, 0.2)]
    steps = np.round(np.diff(places))
    assert (steps <= 0).all()
    (rolling,) = np.nonzero(steps)
    assert np.diff(rolling).max() * 0.2 == pytest.approx(HELD_S, abs=0.3)


def test_titles_follow_the_match_as_corrected():
    said, corrected = (Titling(history, NAMES).at(21.0) for history in (HISTORY, NO_GOAL))
    assert (said.score, said.lines[-1]) == (Score(0, 1), Caption("In the net. Goal to blue."))
    assert corrected.score == Score(0, 0)
    assert "Goal" not in corrected.lines[-1].words
    assert said.time == "First half  0:11"


def test_a_stretch_that_could_not_be_seen_is_said_to_be_for_as_long_as_it_lasts():
    titling, unseen = Titling(HISTORY, NAMES), Caption("Too dark. The referee cannot see.", is_doubt=True)
    assert [titling.at(t).lines.count(unseen) for t in (15.9, 16.1, 16.9, 17.1)] == [0, 1, 1, 0]


def test_a_plain_throw_in_is_no_highlight_but_a_goal_is_even_when_overruled():
    for history in (HISTORY, NO_GOAL):
        assert [call.evidence.frame_t for call in worth_seeing(history)] == [filmed.GOAL_T]


def test_with_nothing_to_show_or_no_film_it_says_so(folder, tmp_path):
    with pytest.raises(InputError, match="no highlights"):
        highlights(folder, played(until_t=15.0), tmp_path / "h.mp4")
    for export in (annotated, highlights):
        with pytest.raises(InputError, match="no film"):
            export(tmp_path, HISTORY, tmp_path / "h.mp4")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("export", [annotated, highlights])
def test_an_interrupted_export_leaves_the_earlier_file(folder, tmp_path, export):
    def interrupt(_):
        raise KeyboardInterrupt

    (out := tmp_path / "match.mp4").write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        export(folder, HISTORY, out, interrupt)
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(out, b"earlier")]


@pytest.mark.parametrize(
    ("name", "misprint"),
    [("Zoë", "Zoé"), ("Ολυμπιακός", "Ολυμπιακύς"), ("Динамо", "Динамя"), ("北京国安", "北京安国")],
)
def test_a_name_is_lettered_as_it_was_typed(name, misprint):
    """Empty boxes, or the kit's colour, would be the same for both spellings."""
    if not os.environ.get("CI") and typefaces.typeface_for(name) == typefaces.OWN:
        pytest.skip("This computer has no font for that script.")

    def lettering(typed):
        names = legible_names({**NAMES, Team.HOME: typed}, TABLE)
        assert names[Team.HOME] == typed
        warn_of_missing_letters(names, TABLE, pytest.fail)
        titles = Titles(Score(), "", (Caption(f"Goal to {typed}."),))
        return Screen(names, TABLE).showing(blank(0.0), titles).y

    differs = lettering(name) != lettering(misprint)
    assert differs[:HEADING_PX].any()
    assert differs[-CAPTION_PX:].any()


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(typefaces, "_installed", lambda: [typefaces.OWN])


@pytest.mark.parametrize(
    ("name", "lettered"),
    [
        ("Zoë's Łódź ⚽", "Zoe's Lodz"),
        ("FC Спартак", "red"),
        ("東京", "red"),
        ("⚽", "red"),
        ("a\nb\0", "a b"),
    ],
)
def test_a_name_that_the_typeface_cannot_spell_gives_way_to_the_kits_colour(name, lettered, no_fonts):
    assert legible_names({**NAMES, Team.HOME: name}, TABLE)[Team.HOME] == lettered


def test_publishing_warns_once_of_names_that_no_font_can_spell(tmp_path, no_fonts):
    history, warnings = played(), []
    history.names = {Team.HOME: "Zoë", Team.AWAY: "東京"}
    publish_draft(tmp_path, tmp_path, history, warnings.append)
    (warning,) = warnings
    assert "'Zoë' as 'Zoe' and '東京' as 'blue'" in warning


def test_an_old_match_s_videos_show_the_distance(folder, tmp_path, monkeypatch):
    """Each is stopped at the first marks that it draws."""
    for module, write in ((video, annotated), (clips, highlights)):
        monkeypatch.setattr(video._Edit, "play", video._Edit.play if write is annotated else lambda *_: ())
        monkeypatch.setattr(module, "draw_marks", draw := Mock(side_effect=InputError("Drawn.")))
        with pytest.raises(InputError, match="Drawn"):
            write(folder, filmed.unmeasured(HISTORY), tmp_path / "out.mp4")
        assert draw.call_args.args[1].measurement


@pytest.mark.parametrize(("kind", "count"), [("highlights", 1), ("annotated", 1), ("calls-csv", 0)])
def test_exporting_a_video_warns_of_a_name_that_no_font_can_spell(
    tmp_path, monkeypatch, no_fonts, kind, count
):
    monkeypatch.setattr(matches, "export", Mock())
    repository, listener = Mock(history=lambda _: played(names={**NAMES, Team.AWAY: "東京"})), MagicMock()
    matches.write_export(repository, tmp_path, kind, tmp_path / "out", listener)
    assert ["'東京' as 'blue'" in each.args[0] for each in listener.warn.call_args_list] == [True] * count
