"""What the explorer works out about a position: the values, the reason, counts and the drawing.

The work can be dropped at any point. Results are kept, so starting again does not repeat them.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from time import monotonic
from typing import Any, NamedTuple

from tictac.drawing.canvas import render
from tictac.drawing.picture import Picture
from tictac.drawing.tree import TreePainter
from tictac.engine.counting import Census, Layer, from_layers, sweep_forward
from tictac.rules.board import Board
from tictac.support import limits
from tictac.support.errors import LimitError, TictacError
from tictac.trees import tree_marked_by
from tictac.widgets import views
from tictac.widgets.advice import Advice
from tictac.widgets.shell import cured_by
from tictac.widgets.values import Values, Work
from tictac.widgets.walk import COUNTING_MODES, Walk

_TREE_BUDGET = 10 * limits.DRAWN_BOARDS  # more than the boards, as merging counts every move tried
REDRAW_SECONDS = 1.5  # of other work, at least, between two drawings


class Drawing(NamedTuple):
    options: tuple[int, bool]  # the depth, and whether it is merged
    unsettled: list[Board]  # when it was drawn
    figure: Picture | None = None
    picture: dict[str, Any] | None = None  # for the browser
    refusal: str = ""  # why there is no figure


class Analysis:
    """Of one claim at one position. Making one solves nothing."""

    def __init__(self, walk: Walk, budget: int | None, earlier: "Analysis | None") -> None:
        board, player, goal = self.question = walk.question
        self.board = board
        self._moves = walk.moves
        self.advice = Advice(walk.past[-1 - len(walk.moves)], player, goal)
        if earlier and earlier.advice.question == self.advice.question:
            self.advice = earlier.advice
            if earlier.values.reason is not None:
                self.advice.note(earlier._moves, earlier.values.reason)
        self.children = dict(board.children())
        self._values_of = cache(partial(Values, board, budget=budget))
        self.values: Values = self._values_of(player, goal)
        self.ran_out_at: int | None = None  # the `walk.longer` whose budget left something open
        self.counts: dict[str, Census] = {}
        self._counted: dict[Board, Census] = {}  # by class
        self._drawing: Drawing | None = None

    def can_count(self) -> bool:
        return len(self.children) <= limits.TABLE_CELLS + 1

    def grade(self, move: str) -> int | None:
        wins, loses = (values.at(self.children[move]) for values in self._wins())
        return 1 if wins else -1 if loses else 0 if wins is loses is False else None

    def _wins(self) -> list[Values]:
        return [self._values_of(p, p.wins) for p in (self.board.to_move, self.board.to_move.other)]

    def drawing_for(self, walk: Walk) -> Drawing | None:
        """The drawing, if it is the one that the walk asks for, and shows all that is known."""
        drawing = self._drawing
        if not (walk.drawn and drawing and drawing.options == (walk.depth, walk.merge)):
            return None
        return drawing if all(self.values.at(x) is None for x in drawing.unsettled) else None

    def work(self, walk: Walk) -> Work:
        """All that the walk asks to see. Once it is stopped, only the drawing catches up."""
        due = monotonic() + REDRAW_SECONDS
        for progress in () if walk.stopped else self._find(walk):
            yield progress
            if (began := monotonic()) > due:
                yield from self._draw(walk)
                due = monotonic() + max(REDRAW_SECONDS, monotonic() - began)
        yield from self._draw(walk)

    def _find(self, walk: Walk) -> Work:
        """Searching the cells comes late, as it can take longest."""
        values, children = self.values, list(self.children.values())
        more = 4**walk.longer  # times the budget, for each press of Search longer
        if values.reason is None and (kept := (yield from self.advice.left_after(self._moves))):
            values.keep_to(kept)
        yield from values.settle([self.board], more)
        if walk.mode in COUNTING_MODES and self.can_count():
            yield from self._count()
        if walk.drawn:
            with suppress(TictacError):  # `_draw` says why there is no drawing
                yield from values.settle(boards := self._boards(walk), more / len(boards))
        if walk.mode == "grades":
            wins, loses = self._wins()
            yield from wins.settle(children, more)
            yield from loses.settle([x for x in children if not wins.at(x)], more)
        yield from values.settle_moves(more)

    def _count(self) -> Work:
        for move, child in self.children.items():
            if (kind := child.canonical()) not in self._counted:
                layers: list[Layer] = []
                for _ in sweep_forward(child, layers):
                    yield f"Counting… {len(self.counts)} of {len(self.children)} moves"
                self._counted[kind] = from_layers(child, layers)
            self.counts[move] = self._counted[kind]

    def _draw(self, walk: Walk) -> Work:
        """Draw what is known, or find why there is no drawing. This searches nothing."""
        if not walk.drawn or self.drawing_for(walk):
            return
        options = walk.depth, walk.merge
        yield "Drawing…"
        try:
            boards = self._boards(walk)
            self.values.deduce([x for x in boards if x.ply < self.board.ply + walk.depth])
            with cured_by("untick merge symmetric boards"):
                painter = TreePainter(self._tree(walk, self.values.at))
        except TictacError as error:
            self._drawing = Drawing(options, [], refusal=f"{error}.")
            return
        unsettled = [board for board in boards if self.values.at(board) is None]
        yield "Drawing…"
        figure = render(painter.paint, None)
        yield "Drawing…"
        links = [{"path": list(node), "box": box} for node, box in figure.regions.items()]
        picture = views.image(figure) | {"top": repr(self.board), "boards": links}
        self._drawing = Drawing(options, unsettled, figure, picture)

    def _tree(self, walk: Walk, value: Callable[[Board], bool | None]) -> Any:
        _, player, goal = self.question
        return tree_marked_by(value, self.board, walk.depth, walk.merge, player, goal, _TREE_BUDGET)

    def _boards(self, walk: Walk) -> list[Board]:
        """The positions whose values the drawing needs."""
        if (boards := self._boards_if_few(walk)) is not None:
            return boards
        could_be_shallower = self._boards_if_few(replace(walk, depth=1)) is not None
        raise LimitError(
            f"A drawing is limited to {limits.DRAWN_BOARDS:,} boards, and to fewer large ones",
            "choose less Depth" if could_be_shallower else "choose fewer Rows or Columns",
        )

    def _boards_if_few(self, walk: Walk) -> list[Board] | None:
        asked: dict[Board, None] = {}
        with suppress(LimitError):
            if len(self._tree(walk, asked.setdefault)) <= limits.DRAWN_BOARDS:
                return list(asked)
        return None
