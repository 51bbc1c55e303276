"""Something to be marked: it has labels, a table, and a sighting for each frame."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from benchmarks.accuracy.cache import Cache
from benchmarks.matchsim.log import Log
from referee.rules import Input
from referee.table.sighting import Sighting
from referee.table.table import Table


class Subject(ABC):
    """A filmed clip, or a take that is fed straight to the event stage."""

    group: str
    """The table that it was played on, under which it is reported."""
    name: str
    cache: Cache
    is_passage: bool
    """A passage counts each of its calls. Anything else is one incident, and counts once."""

    @property
    @abstractmethod
    def key(self) -> str:
        """Changes whenever its table or its sightings might."""

    @abstractmethod
    def truth(self) -> Log:
        """The labels, as in a truth file."""

    @abstractmethod
    def measures(self) -> Log:
        """The tape measurements, named as the flags of `referee calibrate`."""

    @abstractmethod
    def table(self) -> Table: ...

    @abstractmethod
    def sightings(self) -> Sequence[Sighting]: ...

    def inputs(self) -> Sequence[Input]:
        """What the players said or pressed."""
        return ()
