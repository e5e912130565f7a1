"""`explore`: walk the game by clicking, and see what each move does to a claim.

    walk.py       the state: what the user has asked for
    actions.py    what each control does to the state
    values.py     the one record of the values that are known
    advice.py     what earlier reasons have said to play
    analysis.py   all that is worked out about the state
    report.py     what is shown of the two

This module joins them. An event only changes the state and shows it. The analysis follows in
slices, whenever no event waits.
"""

from dataclasses import replace
from time import monotonic
from typing import Any

from tictac.drawing.picture import Picture
from tictac.engine.claims import fits_table
from tictac.engine.solver import pace
from tictac.rules.board import Board, as_board
from tictac.rules.goals import Goal
from tictac.rules.outcomes import PLAIN_GOALS, Outcome, Player, as_player
from tictac.support.errors import TictacError
from tictac.widgets import actions, turns
from tictac.widgets.analysis import Analysis
from tictac.widgets.report import Download, can_go_on, report
from tictac.widgets.shell import BoardWidget, Event, Position
from tictac.widgets.views import View
from tictac.widgets.walk import Walk

SLICE_SECONDS = 0.1  # of work, before the screen is updated and events get their turn
EASY_SECONDS = 2  # of work, before a call from Python returns


def explore(
    board: Board = Board(),
    *,
    player: Player | str = Player.O,
    goal: Goal = Outcome.X_WINS,
    budget: int | None = None,
) -> "Explorer":
    """A widget for walking the game. `.board` reads and sets its position, and can be observed.

    `budget` is as in `can_force`. Past it a claim reads "Not settled", and the user can go on.
    """
    goals = PLAIN_GOALS if goal in PLAIN_GOALS else (*PLAIN_GOALS, goal)
    walk = Walk(as_player(player), goal, goals, (as_board(board),), frozenset(board.holes))
    return Explorer(walk, budget)


class Explorer(BoardWidget[Walk]):
    board: Any = Position(
        help="The position shown. Set it to a Board, with its rules, or to what Board.parse reads."
    )
    _analysis: Analysis

    def __init__(self, walk: Walk, budget: int | None) -> None:
        self._budget = budget
        self._downloads: list[dict[str, str]] = []  # the clicks that wait for the work to end
        self._has_dropped_download = False  # and the user may not have read that yet
        self._enter_from_python(walk)
        super().__init__(self._state)

    def _go_to(self, board: object) -> None:
        """For an assignment to `board`."""
        walk = replace(self._state, stopped=False, notice="")
        walk = walk.go(board, board.holes) if isinstance(board, Board) else walk.read(board)
        self._error = ""
        try:
            self._enter_from_python(walk)
        finally:
            self._show()
            self._announce()

    @property
    def figure(self) -> Picture | None:
        """The drawing on the screen; None if there is none, or it is not finished."""
        drawing = self._analysis.drawing_for(self._state)
        return drawing.figure if drawing and not self._pending else None

    def _next(self, walk: Walk, event: Event) -> Walk:
        if not self._pending:
            self._has_dropped_download = False
        if event.id == "longer" and not walk.stopped and self._analysis.ran_out_at != walk.longer:
            return walk  # this budget has not run out
        if event.id == "stop":
            return replace(walk, stopped=True) if self._pending else walk
        if event.id == "download":
            self._has_dropped_download = False
            if self.figure is not None:
                self._send_file(event.value)
                return walk
            if event.value not in self._downloads:
                self._downloads.append(event.value)
        return actions.after(walk, event)

    def _describe(self) -> View:
        download: Download = None
        if self._downloads or self._has_dropped_download:
            download = "waiting" if self._downloads else "dropped"
        return report(self._state, self._analysis, self._pending, download)

    def _enter(self, walk: Walk) -> None:
        """Take a new state, and drop the work on the old one. Its results stay if they apply."""
        if self._downloads and not (walk.drawn and walk.subtree == self._state.subtree):
            self._downloads.clear()  # or their files would show what the user did not click on
            self._has_dropped_download = True
        if walk.question != self._analysis.question:
            walk = replace(walk, longer=0, stopped=False)
            self._analysis = Analysis(walk, self._budget, self._analysis)
        self._state = walk
        self._work = self._analysis.work(walk)
        self._pending = "Working…"  # what is being worked out, if anything

    def _enter_from_python(self, walk: Walk) -> None:
        """No browser may be there to ask for more, so an easy claim is worked out at once."""
        if isinstance(walk.goal, Outcome) and fits_table(walk.board):
            pace(*walk.question, budget=1)  # which makes its table
        self._analysis = Analysis(walk, self._budget, getattr(self, "_analysis", None))
        self._enter(replace(walk, longer=0))
        self._interrupts_seen = turns.interrupts
        self._work_for(EASY_SECONDS)

    def _more(self) -> None:
        self._work_for(SLICE_SECONDS)
        while self._downloads and not (self._pending and self._state.drawn):
            self._send_file(self._downloads.pop(0))

    def _send_file(self, wanted: dict[str, str]) -> None:
        if self.figure is None:
            raise TictacError("there is no drawing to download", "draw one, and click again")
        self.send({"download": wanted}, [self.figure.as_bytes(wanted["kind"])])

    def _work_for(self, seconds: float) -> None:
        due = monotonic() + seconds
        try:
            while self._pending:
                turns.stop_if_interrupted(self._interrupts_seen)
                self._pending = next(self._work, "")
                if not (self._pending or self._state.stopped):
                    has_run_out = can_go_on(self._state, self._analysis)
                    self._analysis.ran_out_at = self._state.longer if has_run_out else None
                if monotonic() >= due:
                    return
        except BaseException:  # an interrupt, or an error in the user's own goal
            was_stopped = self._state.stopped  # so even the drawing must end
            self._enter(replace(self._state, stopped=True))
            self._pending = "" if was_stopped else self._pending
            raise
