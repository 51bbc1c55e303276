"""No clause goes without a test. A test names its clauses first: `test_f28_f32_...`."""

import ast
import re
from pathlib import Path

from referee.rulebook import all_clauses

_LEADING_CLAUSES = re.compile(r"test_((?:[fsrh]\d+_)+)")


def clauses_tested_in(source: str) -> set[str]:
    """A test that asserts nothing does not count."""
    tests = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    names = (
        test.name for test in tests if any(isinstance(node, ast.Assert | ast.With) for node in ast.walk(test))
    )
    leads = filter(None, map(_LEADING_CLAUSES.match, names))
    return {clause.upper() for lead in leads for clause in lead[1].split("_") if clause}


def test_every_clause_has_a_test_and_every_tested_clause_exists():
    files = Path(__file__).parent.rglob("test_*.py")
    assert set().union(*(clauses_tested_in(file.read_text("utf-8")) for file in files)) == set(all_clauses())
    assert len(all_clauses()) == 185


def test_only_leading_names_and_real_tests_count():
    source = "def test_f1_r2_unlike_f3(): assert f()\ndef test_f4_idle(): f()\ndef helper_f5_(): assert f()"
    assert clauses_tested_in(source) == {"F1", "R2"}
