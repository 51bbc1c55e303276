"""The rules in words for players: one source for `referee rules` and for the docs."""

from referee.rulebook.clauses import Clause, all_clauses

__all__ = ["Clause", "all_clauses"]
