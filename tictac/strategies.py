"""Players. Each is a pure function from a board to its best cells, or to their weights."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from tictac.checking.choices import Strategy, as_fraction, as_strategy, choices
from tictac.engine.claims import Claim, fits_table
from tictac.engine.filling import needs_of
from tictac.engine.plans import plan_for
from tictac.engine.sweeps import GOALS, ODDS_OF_LOSING, SCORE, forces, lookup
from tictac.rules.board import Board, as_board, empty_board, geometry_of, marks_of, opposite_cells
from tictac.rules.geometry import Cell, members
from tictac.rules.outcomes import Outcome, Player
from tictac.rules.words import name_of
from tictac.support import limits
from tictac.support.errors import LimitError, StrategyError, quote

__all__ = ["anywhere", "contrary", "lightest", "loser", "mirror", "sloppy", "weights", "winner"]


def anywhere(board: Board) -> list[str]:
    """Every legal cell: the random player."""
    return list(as_board(board).moves)


def winner(board: Board) -> list[str]:
    """The moves with the best grade and, among those, the quickest win or the slowest loss.

    With more than 20 empty cells it gives one move of the best grade, by an argument or a search.
    """
    if not fits_table(board):
        return _winner_by_search(board)
    score = lookup(SCORE, board)  # from X's view
    sign = 1 if board.to_move is Player.X else -1
    return _best_child(board, board.moves, lambda child: sign * score(child))


def loser(board: Board) -> list[str]:
    """Force a loss if possible, else make sure never to win, and then set the best traps.

    The best trap has the highest exact chance of losing to a random opponent, given that later
    moves keep the guarantee too. With more than 16 empty cells the odds are not computed, and it
    only puts off its own win. With more than 20, it gives one move that keeps its guarantee.
    """
    me = as_board(board).to_move
    goals = me.other.wins, ~me.wins
    if fits_table(board):
        table = lookup(GOALS, board)
        cells = _best_child(
            board, board.moves, lambda x: sum(forces(table(x), me, g) for g in goals)
        )
    else:
        cells = _move_by_search(board, *goals)
    if len(board.moves) <= limits.ODDS_CELLS:
        return _best_child(board, cells, lookup(ODDS_OF_LOSING[me], board))
    winning = _winning(board, me)
    return _best(cells, lambda cell: cell not in winning)


def lightest(board: Board) -> list[str]:
    """The cells whose lines weigh least in sum; see `weights`."""
    weight = weights(board)
    return _best(list(weight), lambda cell: -weight[cell])


def weights(board: Board, own: int = 3, other: int = 2) -> dict[str, int]:
    """For each legal cell, the total weight of the lines through it. Not itself a strategy.

    A line weighs 1. Each of the mover's marks in it multiplies that by `own`, each of the
    opponent's by `other`, and a line with both weighs nothing.
    """
    geometry = geometry_of(as_board(board))
    me = board.to_move
    mine, theirs = marks_of(board, me), marks_of(board, me.other)
    total = dict.fromkeys(board.moves, 0)
    for cell in total:
        for line in geometry.lines_through[geometry.numbers[cell]]:
            if not line & theirs:
                total[cell] += own ** (line & mine).bit_count()
            elif not line & mine:
                total[cell] += other ** (line & theirs).bit_count()
    return total


def contrary(board: Board) -> list[str]:
    """A rule for O on 3×3 that never wins, and misses no forced loss.

    Avoid completing a line above all, and then avoid playing opposite an X.
    Take the lightest cell left, where each X or O doubles a line's weight.
    On a tie, take the cell that touches the fewest O's.
    """
    weight = weights(board, own=2, other=2)
    me = board.to_move
    winning = _winning(board, me)
    facing = opposite_cells(board, me.other)
    cells = _best(list(weight), lambda c: c not in winning)
    cells = _best(cells, lambda c: c not in facing)
    cells = _best(cells, lambda c: -weight[c])
    return _best(cells, lambda c: -_touching(board, c))


def mirror(board: Board) -> list[str]:
    """Answer each move with the opposite cell. If the board has a centre, open there first."""
    cells = as_board(board).cells
    me = board.to_move
    centre = cells[len(cells) // 2]
    has_centre = len(cells) % 2 == 1 and centre not in board.holes
    if board.outcome is not None:
        return []
    if not has_centre and me is board.first:
        raise StrategyError(f"mirror does not apply: {board} has no centre", "play it second")
    if has_centre and board.ply == 1:
        raise StrategyError("mirror does not apply: it must open in the centre", "play it first")
    if board.ply == 0:
        return [centre]
    opposites = opposite_cells(board, me.other)
    unanswered = [cell for cell in opposites if board[cell] is not me]
    if not unanswered or not set(unanswered) <= set(board.moves):
        cause = "the opposite cell is taken"
    elif (has_centre and board[centre] is not me) or len(unanswered) > 1:
        cause = "it was not followed earlier"
    else:
        return unanswered
    raise StrategyError(f"mirror does not apply at {board}: {cause}", "play it from the first move")


def sloppy(strategy: Strategy, rate: float | Fraction) -> Strategy:
    """That strategy, but with chance `rate` a uniformly random legal move. 0.1 means 1/10."""
    if (slip := as_fraction(rate)) is None or not 0 <= slip <= 1:
        raise StrategyError(f"{quote(rate)} is not a rate", "give a number from 0 to 1")
    slipping = partial(_slipping, as_strategy(strategy), slip)  # a closure would not pickle
    vars(slipping)["__name__"] = f"sloppy({name_of(strategy)}, {rate})"
    return slipping


def _slipping(strategy: Strategy, rate: Fraction, board: Board) -> dict[Cell, Fraction]:
    moves = as_board(board).moves
    meant = choices(strategy, board) if moves and rate < 1 else {}
    total = sum(meant.values()) or 1
    return {m: rate / len(moves) + (1 - rate) * meant.get(m, 0) / total for m in moves}


def _best(cells: Sequence[str], worth: Callable[[str], int]) -> list[str]:
    if len(cells) == 1:
        return list(cells)
    worths = [worth(cell) for cell in cells]
    top = max(worths, default=0)
    return [cell for cell, its in zip(cells, worths, strict=True) if its == top]


def _best_child(board: Board, cells: Sequence[str], worth: Callable[[Board], int]) -> list[str]:
    if len(board.cells) > 12:  # the default budgets admit 3×4, whatever the strategy
        limits.charge(len(cells), limits.PER_LOOKUP)
    return _best(cells, lambda cell: worth(board.after(cell)))


def _winner_by_search(board: Board) -> list[str]:
    me = board.to_move
    urgent = _winning(board, me) or _winning(board, me.other)  # a win, or else the block
    at_once = [move for move in board.moves if move in urgent]
    return at_once or _move_by_search(board, me.wins, ~me.other.wins)


def _move_by_search(board: Board, best: Outcome, next_best: Outcome) -> list[str]:
    """One move that keeps the first of these goals that the mover can force; else every move."""
    try:
        return _keeping(board, best) or _keeping(board, next_best) or list(board.moves)
    except LimitError as error:
        if moves := _by_argument(board, next_best):
            return moves
        raise LimitError(error.cause, "start from a later position") from None


def _keeping(board: Board, goal: Outcome) -> list[str]:
    """A move after which the mover can still force the goal, if it can now."""
    if moves := _by_argument(board, goal):
        return moves
    claim = Claim(board, board.to_move, goal)
    if not claim.holds():
        return []
    weight = weights(board)
    likely = sorted(weight, key=weight.__getitem__, reverse=board.to_move.wins in goal)
    plain = (move for move in likely if claim.within(board.after(move), 0))
    searched = (move for move in likely if claim.holds_at(board.after(move)))
    return [next(chain(plain, searched))]


def _by_argument(board: Board, goal: Outcome) -> list[str]:
    """The move of an argument: one whose pairs the mover has kept to all along, or a new one."""
    for start in empty_board(board), board:
        plan = plan_for(start, board.to_move, goal)
        if plan is None or not (plan.pairs or start is board):
            continue
        if move := plan.with_all_cells_paired.move(board):
            return [move]
    return []


def _winning(board: Board, player: Player) -> set[str]:
    """The empty cells that would complete a line for a player."""
    gaps = sum(need for need in needs_of(board)[player] if need.bit_count() == 1)
    return set(geometry_of(board).named(gaps))


def _touching(board: Board, cell: str) -> int:
    """How many of the mover's marks this cell touches."""
    row, col = divmod(geometry_of(board).numbers[cell], board.cols)
    marks = (divmod(number, board.cols) for number in members(marks_of(board, board.to_move)))
    return sum(abs(r - row) <= 1 and abs(c - col) <= 1 for r, c in marks)
