"""What calibration found, and the lines for a plan of it."""

import hashlib
from functools import lru_cache

from referee.calibration.accuracy import cautions
from referee.table import Axis, FootballPitch, Line, RugbyPitch, Side
from referee.table.table import Look, Table
from referee.vision.camera.lines import markings
from referee.web.views import View, mm, point
from referee.web.wording import for_a_page

_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


@lru_cache(maxsize=2)  # The match's, and the next match's.
def table_view(table: Table) -> View:
    pitch, camera = table.pitch, table.camera
    corners_px = camera.project([(x * pitch.length_mm / 2, y * pitch.width_mm / 2) for x, y in _CORNERS])
    kits = {team: {**look_view(kit), "figures": len(kit.portraits)} for team, kit in table.kits.items()}
    return {
        "id": hashlib.sha256(repr((pitch, camera, kits)).encode()).hexdigest()[:8],
        "game": table.game,
        "length_mm": mm(pitch.length_mm),
        "width_mm": mm(pitch.width_mm),
        "residual_mm": round(float(table.residual_mm), 2),
        "camera_height_mm": round(camera.position_mm[2], -1),
        "cautions": [for_a_page(words) for words in cautions(table)],
        "corners": (corners_px / camera.size_px).round(4).tolist(),
        "kits": kits,
        "ball": look_view(table.ball),
    }


def look_view(look: Look) -> View:
    return {"colour": look.colour_name, "rgb": [int(level) for level in look.rgb]}


def pitch_view(table: Table) -> View:
    pitch = table.pitch
    football = pitch if isinstance(pitch, FootballPitch) else None
    dashed = list(pitch.ten_yard_lines.values()) if isinstance(pitch, RugbyPitch) else []
    goal_lines = pitch.goal_lines if isinstance(pitch, RugbyPitch) else pitch.end_lines
    return {
        "table": table_view(table)["id"],
        "game": table.game,
        "length_mm": mm(pitch.length_mm),
        "width_mm": mm(pitch.width_mm),
        "lines": [{**_ends(line), "dashed": line in dashed} for group in markings(pitch) for line in group],
        "circle_radius_mm": mm(football.circle_radius_mm) if football else None,
        "spots": [point(spot) for spot in ((0, 0), *(football.penalty_spots.values() if football else ()))],
        "goals": [{"x": mm(goal_lines[end].middle_mm), "width_mm": mm(pitch.goal_width_mm)} for end in Side],
    }


def _ends(line: Line) -> View:
    start, end = (
        point((line.middle_mm, along) if line.axis is Axis.X else (along, line.middle_mm))
        for along in line.span_mm
    )
    return {"from": start, "to": end}
