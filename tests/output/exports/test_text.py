import csv
import io
import json
import re
from itertools import pairwise

import av
import pytest

from referee.events import ViewBack, ViewLost
from referee.output.exports import text
from referee.output.stats import statistics
from referee.rulebook import all_clauses
from referee.table.blindness import Blindness
from referee.table.pieces import Team
from tests.output.recorded import football, history_of, simulated

SUBTITLES = [("srt", text.subtitles_srt), ("webvtt", text.subtitles_vtt)]


def thrown_in(away="blue"):
    """The ball goes out at 2.15 s, by 5 mm."""
    return football(names={Team.HOME: "Málaga", Team.AWAY: away}).flick("h9", "ball", ball=(-50, -415))


def cells(content):
    """As a spreadsheet reads them: what is not quoted is a number."""
    lines = io.StringIO(re.sub(",(True|False)", r',"\1"', content.decode("utf-8-sig")), newline="")
    return list(csv.DictReader(lines, quoting=csv.QUOTE_NONNUMERIC))


def played(form, content):
    """Each cue's times, and its text with any styling, as FFmpeg gives them to a player."""
    with av.open(io.BytesIO(content), format=form) as file:
        packets = (packet for packet in file.demux() if packet.size)
        return [(each.pts, each.pts + each.duration, _dialogue(each)) for each in packets]


def _dialogue(packet):
    [subtitle] = packet.decode()
    # Older PyAV gives a set of them.
    subtitle = subtitle if hasattr(subtitle, "ass") else subtitle[0]
    return subtitle.ass.decode().split(",", 8)[-1].strip()


def test_calls_carry_their_margin_its_uncertainty_and_the_clause():
    document = json.loads(text.calls_json(history_of(thrown_in())))
    assert {name: document[name] for name in ("kind", "format", "rules", "teams", "score", "unseen")} == {
        "kind": "calls",
        "format": 1,
        "rules": "football",
        "teams": {"home": "Málaga", "away": "blue"},
        "score": {"home": 0, "away": 0},
        "unseen": [],
    }
    assert document["calls"] == [
        {
            **{"number": 1, "t": 2.15, "period": "first half", "played_s": 0.15, "call": "throw_in"},
            **{"team": "away", "team_name": "blue", "words": "Out by 5 mm. Throw-in to blue."},
            **{"status": "stands", "replaced_by": None, "sure": True, "reason": "ball_out"},
            **{"margin_mm": 5.0, "sigma_mm": 0.5, "gap_mm": None, "x_mm": -50.0, "y_mm": -399.0},
            **{"direct": None, "points": None, "home_score": 0, "away_score": 0},
            **{"rule": "F24", "clause": all_clauses()["F24"].rule},
        }
    ]


def test_a_withdrawn_call_is_listed_and_marked_but_gets_no_subtitle():
    history = history_of(thrown_in().say("other_team"))
    content = text.calls_csv(history)
    assert content.startswith(b"\xef\xbb\xbf")
    assert [(row["team_name"], row["status"], row["replaced_by"], row["x_mm"]) for row in cells(content)] == [
        ("blue", "withdrawn", 2, -50),
        ("Málaga", "corrected", "", -50),
    ]
    assert played("srt", text.subtitles_srt(history)) == [(2150, 5150, "Overruled. Throw-in to Málaga.")]


@pytest.mark.parametrize("name", ["=1+1", "+44", "-A1", "@SUM(A1)", "\t=1", "\r=1", " =1", "1860", "1-2"])
def test_a_name_that_a_spreadsheet_would_work_out_stays_text(name):
    history = history_of(thrown_in(name))
    assert cells(text.calls_csv(history))[0]["team_name"] == f"'{name}"
    assert cells(text.statistics_csv(history))[0]["away"] == f"'{name}"
    assert json.loads(text.calls_json(history))["teams"]["away"] == name


@pytest.mark.parametrize("name", ["1860 München", 'The "Owls", B', "two\nlines", "北京"])
def test_any_other_name_is_left_as_it_is(name):
    assert cells(text.calls_csv(history_of(thrown_in(name))))[0]["team_name"] == name


def test_both_forms_of_the_statistics_give_the_reports_rows():
    history = history_of(simulated(0, 60))
    result, document = statistics(history), json.loads(text.statistics_json(history))
    rows = [(row.label, round(row.home, 1), round(row.away, 1)) for row in result.rows]
    sheet = cells(text.statistics_csv(history))
    assert [(row["label"], row["home"], row["away"]) for row in document["rows"]] == rows
    assert [(row["label"], row["home"], row["away"]) for row in sheet[2 : 2 + len(rows)]] == rows
    assert {row["name"]: row["match"] for row in sheet[2 + len(rows) :]} == document["match"]
    assert (document["kind"], document["format"]) == ("statistics", 1)
    assert [shot["call"] for shot in document["shots"]] == [shot.call for shot in result.shots] != []
    assert sum(map(sum, document["heat_maps"]["ball"]["seconds"])) == pytest.approx(result.in_play_s, abs=0.1)


@pytest.mark.parametrize(("form", "subtitles"), SUBTITLES)
def test_an_unseen_stretch_is_subtitled_throughout_and_shares_a_cue(form, subtitles):
    match = thrown_in()
    match.send(ViewLost(4.0, Blindness.DARK)).send(ViewBack(3700.0, match.layout, False))
    out, dark = "Out by 5 mm. Throw-in to blue.", "Too dark. The referee cannot see."
    assert played(form, subtitles(history_of(match))) == [
        (2150, 4000, out),
        (4000, 5150, rf"{out}\N{dark}"),
        (5150, 3_700_000, dark),
        (3_700_000, 3_703_000, "The referee can see again."),
    ]


@pytest.mark.parametrize(("form", "subtitles"), SUBTITLES)
def test_subtitles_never_overlap_and_leave_out_no_call(form, subtitles):
    history = history_of(simulated(2, 60))
    cues = played(form, subtitles(history))
    assert all(one[0] < one[1] <= other[0] for one, other in pairwise(cues))
    shown = {line for _, _, lines in cues for line in lines.split(r"\N")}
    assert shown == {each.words for each in history.calls if each.stands}


@pytest.mark.parametrize(
    ("name", "in_srt", "in_vtt"),
    [
        ("<b>A</b>", "\uff1cb\uff1eA\uff1c/b\uff1e", "&lt;b&gt;A&lt;/b&gt;"),
        ("B & H &lt;", "B & H \uff06lt;", "B &amp; H &amp;lt;"),
        (r"{\an8}A", "\uff5b\uff3can8\uff5dA", r"{\an8}A"),
        (
            "A\r\n\r\n00:09.000 --> 00:10.000",
            "A 00:09.000 --\uff1e 00:10.000",
            "A 00:09.000 --&gt; 00:10.000",
        ),
    ],
)
def test_a_name_is_never_markup_or_a_cue_of_its_own(name, in_srt, in_vtt):
    history, said = history_of(thrown_in(name)), "Out by 5 mm. Throw-in to"
    assert played("srt", text.subtitles_srt(history)) == [(2150, 5150, f"{said} {in_srt}.")]
    assert (
        text.subtitles_vtt(history).decode()
        == f"WEBVTT\n\n00:00:02.150 --> 00:00:05.150\n{said} {in_vtt}.\n\n"
    )


def test_a_match_with_no_calls_still_exports():
    history = history_of(football())
    assert text.calls_csv(history).decode("utf-8-sig").startswith('"number","t",')
    assert (text.subtitles_srt(history), text.subtitles_vtt(history)) == (b"", b"WEBVTT\n\n")
