"""What a take records besides poses. It is kept as JSON, and goes into the truth files as it is."""

from typing import Any

Entry = dict[str, Any]
"""One flick, carry, touch, call or spoken word. Each has its time, `t`."""
Log = dict[str, Any]
"""Lists of entries by their kind, and a few facts about the whole take."""
