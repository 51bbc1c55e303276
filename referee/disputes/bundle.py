"""The bundle: a zip of three files. It may come from a stranger, so it is read warily, and into memory."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from referee.disputes.schema import Dispute
from referee.errors import InputError, check_format
from referee.files import read_start, write_whole
from referee.table.file import parse_table, table_content
from referee.table.table import Table

KIND = "subbuteo-referee dispute"
FORMAT = 1
DISPUTE, TABLE, CLIP = "dispute.json", "table.json", "clip.mp4"
LARGEST_BYTES = {DISPUTE: 1 << 20, TABLE: 8 << 20, CLIP: 40 << 20}
"""Each is well beyond what is ever saved."""

_METHODS = {DISPUTE: zipfile.ZIP_DEFLATED, TABLE: zipfile.ZIP_DEFLATED, CLIP: zipfile.ZIP_STORED}
_READABLE_BY_ALL = 0o644 << 16
_IN_A_FOLDER = re.compile(r"^[^./][^/]*/")
_MAC_LITTER = re.compile(r"^__MACOSX/|(^|/)\.DS_Store$")
"""Safari unzips a download, and these are what zipping it again adds."""


@dataclass(frozen=True, slots=True)
class Bundle:
    """A bundle's three files, read and checked."""

    dispute: Dispute
    table: Table
    clip: bytes


def write_bundle(dispute: Dispute, table_file: bytes, clip: bytes, path: Path) -> None:
    document = {"kind": KIND, "format": FORMAT, **dispute.model_dump(mode="json", exclude_defaults=True)}
    members = {DISPUTE: (json.dumps(document, indent=1) + "\n").encode(), TABLE: table_file, CLIP: clip}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            entry = zipfile.ZipInfo(name)  # Dated 1980, whenever it was made.
            entry.external_attr = _READABLE_BY_ALL
            archive.writestr(entry, member, _METHODS[name])
    write_whole(path, content.getvalue())


def as_stored(table: Table) -> tuple[bytes, Table]:
    """A table file written anew, which drops anything added to it, and the table that it will be read as."""
    content = table_content(table)
    return content, parse_table(content, Path(TABLE))


def read_bundle(path: Path) -> Bundle:
    """Reads a zip, or a folder that one was unzipped into."""
    members = _unzipped(path) if path.is_dir() else _zipped(path)
    dispute = _dispute(_member(members, DISPUTE))
    return Bundle(dispute, parse_table(_member(members, TABLE), Path(TABLE)), _member(members, CLIP))


def _member(members: dict[str, bytes], name: str) -> bytes:
    if name not in members:
        raise InputError(f"It has no {name}.")
    if len(members[name]) > LARGEST_BYTES[name]:
        raise InputError(f"Its {name} is too large: the limit is {LARGEST_BYTES[name] >> 20} MB.")
    return members[name]


def _unzipped(folder: Path) -> dict[str, bytes]:
    files = (folder / name for name in LARGEST_BYTES)
    plain = (file for file in files if file.is_file() and not file.is_symlink())
    return {file.name: read_start(file, LARGEST_BYTES[file.name] + 1) for file in plain}


def _zipped(path: Path) -> dict[str, bytes]:
    largest = sum(LARGEST_BYTES.values())
    content = read_start(path, largest + 1)
    if len(content) > largest:
        raise InputError(f"It is too large: the limit is {largest >> 20} MB.")
    members: dict[str, bytes] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for entry in archive.infolist():
                if entry.is_dir() or _MAC_LITTER.search(entry.filename):
                    continue
                name = _IN_A_FOLDER.sub("", entry.filename)
                if name not in LARGEST_BYTES or name in members:
                    # A newer format may hold other files, and that is the better thing to say.
                    if DISPUTE in members:
                        _dispute(_member(members, DISPUTE))
                    raise InputError(f"It holds {entry.filename[:60]!r}, which has no place in a bundle.")
                # The other methods cannot be stopped at a limit.
                if entry.compress_type not in _METHODS.values():
                    raise InputError(f"Its {name} is packed in a way that bundles never are.")
                with archive.open(entry) as member:
                    members[name] = member.read(LARGEST_BYTES[name] + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError("It is not a zip, or is damaged.") from error
    return members


def _dispute(content: bytes) -> Dispute:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Its {DISPUTE} is not JSON.") from error
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f"Its {DISPUTE} is not a dispute.")
    check_format("It", document.get("format"), FORMAT)
    if document.get("format") != FORMAT:
        raise InputError(f"Its {DISPUTE} has no format number.")
    try:
        return Dispute.model_validate(document)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"In its {DISPUTE}, {field} is missing or wrong.") from error
