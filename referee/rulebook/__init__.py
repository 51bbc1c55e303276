"""The rules in words for players: one source for `referee rules` and for the docs.

The clauses are in the TOML files here, which `clauses` reads. `pages` lays them out for the command, and
`docs/generate.py` for the docs. `choosing` and `club_file` turn the players' choices into a rule set.
"""

from referee.rulebook.clauses import Clause, all_clauses
