"""How the package's source is laid out."""

import re
from collections import Counter
from pathlib import Path

import referee


def test_no_public_class_name_is_defined_twice():
    sources = (path.read_text("utf-8") for path in Path(referee.__file__).parent.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class ([A-Z]\w*)", source, re.M))
    assert "InputError" in names
    assert [name for name, count in names.items() if count > 1] == []
