"""Finding a pairing on a small board, by trying every way to pair its empty cells.

The prover makes its move, if it is to move. The empty cells are then paired off, with one spare
if their number is odd. The filters here make the tests of `causes.py` on all those ways at once.

This gives reasons, and not speed, so only `explain` uses it. Sets of cells are bits.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, filterfalse
from operator import itemgetter

from tictac.engine.causes import Pairing, draws_allowed
from tictac.engine.filling import needs_of
from tictac.engine.search.arguments import harmful_needs
from tictac.rules.board import Board, open_cells
from tictac.rules.geometry import members
from tictac.rules.outcomes import Outcome, Player
from tictac.support.limits import SEARCH_NODES, Budget

MOST_CELLS = 10  # empty, after the prover's move. They can be paired in 945 ways.
Groups = tuple[int, ...]  # the pairs, and any spare cell as a group of one


def easiest_pairing(
    board: Board, prover: Player, target: Outcome, first: str | None = None
) -> Pairing | None:
    """Of the pairings with which `prover` forces `target`, the one that is easiest to check.

    That is one that does not rely on the opponent completing a line first, and then one with the
    most pairs of neighbours. With `first`, the prover must begin with that move.
    """
    is_to_move = board.to_move is prover
    if not 0 < len(board.moves) - is_to_move <= MOST_CELLS:
        return None
    empty = open_cells(board)
    far_apart = {pair for pair in _pairs(empty) if not _are_neighbours(board, pair)}
    children = (child for move, child in board.children() if first in (None, move))
    starts = [child for child in children if child.moves] if is_to_move else [board]
    found = [
        ((needs_partners, len(far_apart.intersection(groups))), groups)
        for start in starts
        for groups, needs_partners in _working(start, prover, target)
    ]
    if not found:
        return None
    _, groups = min(found, key=itemgetter(0))  # of equals, the first
    pairs = [pair for pair in _pairs(empty) if pair in groups]
    return Pairing(pairs, spare=sum(groups) - sum(pairs), first=empty - sum(groups))


def _working(board: Board, prover: Player, target: Outcome) -> Iterator[tuple[Groups, bool]]:
    """Each grouping that proves the claim, with the opponent to move.

    With each comes whether it relies on the opponent completing a line first.
    """
    empty = open_cells(board)
    pairs = _pairs(empty)
    groups = pairs + _singles(empty)
    own, theirs = harmful_needs(board, prover, target)
    every_draw = draws_allowed(board, prover, Pairing(), Budget(SEARCH_NODES))
    draws = () if Outcome.DRAW in target else every_draw
    may_use_partners = empty.bit_count() % 2 == 0 and prover.other.wins in target
    wanted_lines = needs_of(board)[prover.other] if may_use_partners else set()

    # For each line or draw that must not come about, the groups of which any one prevents it
    against_theirs = [{pair for pair in pairs if pair & need == pair} for need in theirs]
    against_draws = [{x for x in groups if (x & draw).bit_count() != 1} for draw in draws]
    against_own = [(need, {x for x in groups if x & need == x}) for need in own]

    candidates = _groupings(empty)
    for preventing in sorted(against_theirs + against_draws, key=len):  # the strictest first
        candidates = list(filterfalse(preventing.isdisjoint, candidates))

    @cache
    def hold_wanted_line(cells: int) -> bool:
        return any(need & cells == need for need in wanted_lines)

    for chosen in candidates:
        relies_on_partners = False
        for need, preventing in against_own:
            if preventing.isdisjoint(chosen):
                relies_on_partners = True
                if not (wanted_lines and hold_wanted_line(_partners(need, chosen))):
                    break
        else:
            yield chosen, relies_on_partners


def _partners(cells: int, pairs: Groups) -> int:
    return sum([pair & ~cells for pair in pairs if pair & cells])


def _groupings(cells: int) -> list[Groups]:
    """Every way to pair off the cells, with one spare if their number is odd."""
    if cells.bit_count() % 2 == 0:
        return _pairings(cells)
    return [(spare, *pairs) for spare in _singles(cells) for pairs in _pairings(cells ^ spare)]


@lru_cache(maxsize=512)
def _pairings(cells: int) -> list[Groups]:
    if not cells:
        return [()]
    lowest, *others = _singles(cells)
    first_pairs = [lowest | other for other in others]
    return [(pair, *rest) for pair in first_pairs for rest in _pairings(cells ^ pair)]


def _singles(cells: int) -> list[int]:
    return [1 << number for number in members(cells)]


def _pairs(cells: int) -> list[int]:
    """Every two of the cells, in reading order."""
    return [one | other for one, other in combinations(_singles(cells), 2)]


def _are_neighbours(board: Board, pair: int) -> bool:
    """Do the two cells touch, at a side or at a corner?"""
    (row, col), (other_row, other_col) = (divmod(number, board.cols) for number in members(pair))
    return max(abs(row - other_row), abs(col - other_col)) == 1
