"""What the marks say about one sense in one period."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Cell:
    marks: list[Any] = field(default_factory=list)
    """Each annotator's current mark."""
    decision: Any = None

    @property
    def answers(self) -> list[Any]:
        return [mark for mark in self.marks if mark.present is not None]

    @property
    def decided(self) -> bool:
        return self.decision is not None and self.decision.present is not None

    @property
    def present(self) -> bool | None:
        """The decision, or else what enough annotators say unanimously."""
        if self.decided:
            return self.decision.present
        if self.decision and self.decision.lapsed:
            return None
        answers = self.answers
        if len({mark.present for mark in answers}) == 1 and len(answers) >= answers[-1].quorum:
            return answers[-1].present
        return None

    @property
    def waiting(self) -> bool:
        """Whether annotators disagree, one has since contradicted the decision, or it lapsed."""
        if self.decision and self.decision.lapsed:
            return True
        if self.decided:
            return any(
                m.id > self.decision.seen and m.present != self.present for m in self.answers
            )
        return len({mark.present for mark in self.answers}) > 1

    @property
    def proof(self) -> list[int]:
        """The instances that the adjudicator accepted, or else all that anybody found."""
        marks = [self.decision] if self.decided and self.decision.proof else self.everything
        return list(dict.fromkeys(usage for mark in marks for usage in mark.proof))

    @property
    def everything(self) -> list[Any]:
        return [*self.marks, self.decision] if self.decision else self.marks


def cells_of(marks: Iterable[Any]) -> dict[tuple[int, int], Cell]:
    """Current marks, oldest first, by period and sense. A cell without marks reads as empty."""
    cells: dict[tuple[int, int], Cell] = defaultdict(Cell)
    for mark in marks:
        cell = cells[mark.period_id, mark.sense_id]
        if mark.decision:
            cell.decision = mark
        else:
            cell.marks.append(mark)
    return cells
