"""The kinds of task. Each says what may be answered, and when two answers disagree."""

from lscd_site.annotation.kinds.base import Kind
from lscd_site.annotation.kinds.pairs import Pairs
from lscd_site.annotation.kinds.ratings import Ratings
from lscd_site.annotation.kinds.senses import Senses
from lscd_site.annotation.models import Task

KINDS: dict[str, Kind] = {Task.PAIRS: Pairs(), Task.SENSES: Senses(), Task.RATINGS: Ratings()}
