"""The table file: one JSON document that holds all that calibration learnt."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from referee.errors import InputError
from referee.files import json_fault, read_start, write_whole
from referee.table.schema import TableRecord
from referee.table.table import Table

KIND = "subbuteo-referee table"
FORMAT = 1
LARGEST_BYTES = 32 << 20
"""Thirty times the usual size. Anything longer is some other file, such as the video."""

_HEADER_BYTES = 200


def save_table(table: Table, path: Path) -> None:
    write_whole(path, table_content(table))


def table_content(table: Table) -> bytes:
    document = {"kind": KIND, "format": FORMAT, **TableRecord.of(table).model_dump(mode="json")}
    return (json.dumps(document, indent=1) + "\n").encode()


def load_table(path: Path) -> Table:
    return parse_table(read_start(path, LARGEST_BYTES), path)


def parse_table(content: bytes, path: Path) -> Table:
    """`path` is only for naming in messages."""
    document = _document(content, path)
    version = document.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"{path} was made by a newer referee (table format {version}; this one reads {FORMAT}). "
            "Upgrade, or calibrate again."
        )
    if version != FORMAT:
        raise _damaged(path, "it has no format number")
    try:
        return TableRecord.model_validate(document).read()
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise _damaged(path, f"{field} is missing or wrong") from error
    except ValueError as error:
        raise _damaged(path, "a picture in it cannot be read") from error


def _document(content: bytes, path: Path) -> dict[str, Any]:
    if not content:
        raise InputError(f"{path} is empty. Make a table file with `referee calibrate`.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if KIND in content[:_HEADER_BYTES].decode(json.detect_encoding(content), "replace"):
            raise _damaged(path, "it is cut short or is no longer JSON", json_fault(error)) from error
        document = None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f"{path} is not a table file. Make one with `referee calibrate`.")
    return document


def _damaged(path: Path, fault: str, where: str = "") -> InputError:
    return InputError(f"The table file {path} is damaged: {fault}.{where} Calibrate again.")
