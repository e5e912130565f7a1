"""One measurement in a process of its own: `jobs.py NAME ROWS COLS K FOLDER` prints JSON.

A job imports what it needs and returns the work to be timed. Solvers answer with the value of the
empty board for X. Peers that solve every position also leave their table in FOLDER, in the layout
of baseline.c, to be compared with ours.
"""

import ctypes
import json
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

NAME, FOLDER = sys.argv[1], Path(sys.argv[5])
ROWS, COLS, K = map(int, sys.argv[2:5])
CELLS = ROWS * COLS
MNK = f"mnk(m={COLS},n={ROWS},k={K})"
LINES = [
    sum(1 << (r + i * down) * COLS + c + i * right for i in range(K))
    for r in range(ROWS)
    for c in range(COLS)
    for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
    if r + (K - 1) * down < ROWS and 0 <= c + (K - 1) * right < COLS
]
Work = Callable[[], object]
afterwards: list[Work] = []  # neither timed nor counted in the peak


def root() -> Work:
    from tictac import Board, Outcome, can_force

    def work() -> int:
        board = Board(ROWS, COLS, K)
        if can_force(board, "X", Outcome.X_WINS, budget=10**9):
            return 1
        return -can_force(board, "O", Outcome.O_WINS, budget=10**9)

    return work


def solve() -> Work:
    import tictac

    answer = root()
    return lambda: tictac.solve(tictac.Board(ROWS, COLS, K)) and answer()


def hypothesis() -> Work:
    from tictac import Board, Outcome, can_force

    return lambda: can_force(Board(ROWS, COLS, K), "O", Outcome.X_WINS, budget=10**9)


def reason() -> Work:
    from tictac import Board, explain

    return lambda: str(explain(Board(ROWS, COLS, K), budget=10**9)).startswith("O can force")


def search_c() -> Work:
    library, empty = ctypes.CDLL(str(FOLDER / "solve.so")), ctypes.c_uint64(0)

    def work() -> bool:
        library.start(ROWS, COLS, K, min(29, CELLS - 1))  # too large a table is slow to touch
        return bool(library.good_move(empty, empty) < 0)

    return work


def torus() -> Work:
    from tictac import Board, Outcome, can_force

    return lambda: can_force(Board(ROWS, COLS, K, wrap=True), "O", Outcome.X_WINS)


def proof() -> Work:
    from tictac import Board, Outcome, check, prove

    return lambda: check(prove(Board(ROWS, COLS, K), "O", Outcome.X_WINS, smallest=False)).holds


def solve_one_core() -> Work:
    from tictac.engine import blocks

    blocks.WORKERS = 1
    return solve()


def census() -> Work:
    from tictac import Board, census

    return lambda: census(Board(ROWS, COLS, K)).positions


def minimax_solver() -> Work:
    import pyspiel
    from open_spiel.python.algorithms.minimax_solver import MinimaxSolver

    solver, digits = MinimaxSolver(MNK), str.maketrans(".xo", "012", "\n")
    root = pyspiel.load_game(MNK).new_initial_state()

    def keep() -> None:
        table = bytearray(3**CELLS)
        for state, entry in solver.solve().items():
            table[int(state.translate(digits)[::-1], 3)] = int(entry.value) + 2
        (FOLDER / "table").write_bytes(table)

    afterwards.append(keep)
    return lambda: int(solver.solve()[str(root)].value)


def alpha_beta() -> Work:
    import pyspiel
    from open_spiel.python.algorithms.minimax import _alpha_beta

    game = pyspiel.load_game(MNK)
    # The public function fixes an infinite window. This is the one that it calls, with −1 to 1.
    return lambda: int(_alpha_beta(game.new_initial_state(), CELLS, -1, 1, None, 0)[0])


def easy_game() -> Any:
    through = [[line for line in LINES if line >> cell & 1] for cell in range(CELLS)]

    class Game:
        """The quickest game we could give it: bit masks, moves undone in place, no copying."""

        mine = theirs = 0
        lost = False

        def possible_moves(self) -> list[int]:
            taken = self.mine | self.theirs
            return [cell for cell in range(CELLS) if not taken >> cell & 1]

        def make_move(self, cell: int) -> None:
            self.mine = marks = self.mine | 1 << cell
            for line in through[cell]:
                if line & marks == line:
                    self.lost = True

        def unmake_move(self, cell: int) -> None:
            self.mine, self.lost = self.mine ^ 1 << cell, False

        def switch_player(self) -> None:
            self.mine, self.theirs = self.theirs, self.mine

        def is_over(self) -> bool:
            return self.lost or self.mine | self.theirs == (1 << CELLS) - 1

        def scoring(self) -> int:
            return -self.lost

        def ttentry(self) -> int:
            return self.mine << CELLS | self.theirs

    return Game()


def easy_solver() -> Work:
    from easyAI import TranspositionTable, solve_with_depth_first_search

    game = easy_game()
    return lambda: solve_with_depth_first_search(game, 1, tt=TranspositionTable())


def easy_negamax() -> Work:
    from easyAI import Negamax, TranspositionTable

    game, search = easy_game(), Negamax(CELLS, win_score=1, tt=TranspositionTable())

    def work() -> int:
        search(game)
        return round(float(search.alpha))  # it adds a little for a quicker win

    return work


def plain_c() -> Work:
    library, table = ctypes.CDLL(str(FOLDER / "baseline.so")), (ctypes.c_int8 * 3**CELLS)()
    afterwards.append(lambda: (FOLDER / "table").write_bytes(table))
    return lambda: library.solve(CELLS, len(LINES), (ctypes.c_uint32 * len(LINES))(*LINES), table)


def first_verdict() -> Work:
    def work() -> bool:
        import tictac

        return tictac.can_force(tictac.Board(ROWS, COLS, K), "O", tictac.Outcome.X_WINS)

    return work


def question() -> Work:
    from tictac import Board, grades

    grades(Board(ROWS, COLS, K))
    board = Board(ROWS, COLS, K).after("b2")
    return lambda: len(grades(board))  # the dearest question: two for every move


def all_games() -> Work:
    from tictac import Board, games

    return lambda: sum(1 for _ in games(Board(ROWS, COLS, K)))


def export() -> Work:
    from tictac import Board, export_tree

    return lambda: export_tree(Board(ROWS, COLS, K), FOLDER / "tree.json")


def drawing() -> Work:
    from tictac import Board, draw_tree, game_tree

    graph = game_tree(Board(ROWS, COLS, K), 3)
    return lambda: draw_tree(graph).savefig(FOLDER / "tree.png")


def click_time(widget: Any, cell: str) -> float:
    """In milliseconds, until no work is pending."""
    from tictac.widgets.shell import Event

    start = perf_counter()
    widget._answer(Event("cell", cell, {}))
    while widget._view.get("pending"):
        widget._answer(Event("more", None, {}))
    return 1000 * (perf_counter() - start)


def spread(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, slowest {max(times):.1f} ms"


def clicks() -> Work:
    from tictac import Board, explore, play

    widgets = explore(Board(ROWS, COLS, K)), play(Board(ROWS, COLS, K), seed=0)

    def work() -> str:
        times = []
        for widget in widgets:
            while widget.board.moves:
                times.append(click_time(widget, widget.board.moves[0]))
        return spread(times)

    return work


def early_classes(moves: int) -> list[Any]:
    """One position of each class, up to so many moves. Later ones have far fewer pairings."""
    from tictac import Board

    layer = found = [Board(ROWS, COLS, K)]
    for _ in range(moves):
        classes = {child.canonical() for board in layer for _, child in board.children()}
        layer = sorted(classes, key=str)
        found = found + layer
    return found


def early_reasons() -> Work:
    from tictac import explain
    from tictac.rules.outcomes import PLAIN_GOALS

    boards = early_classes(4)

    def work() -> str:
        times = []
        for goal, board in product(PLAIN_GOALS, boards):
            start = perf_counter()
            str(explain(board, "O", goal))
            times.append(1000 * (perf_counter() - start))
        return spread(times)

    return work


def early_clicks() -> Work:
    from tictac import explore
    from tictac.engine.plans import plan_for

    widget, boards = explore(), early_classes(2)

    def work() -> str:
        times = []
        for board in boards:
            for cell in board.moves:
                plan_for.cache_clear()  # so that no earlier click has found its reason
                widget.board = board
                times.append(click_time(widget, cell))
        return spread(times)

    return work


def main() -> None:
    work = globals()[NAME]()
    start = perf_counter()
    result: dict[str, Any] = {"answer": work(), "seconds": perf_counter() - start}
    # Unlike getrusage, this peak does not inherit the parent's.
    status = Path("/proc/self/status").read_text()
    result["megabytes"] = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    for task in afterwards:
        task()
    print(json.dumps(result))


main()
