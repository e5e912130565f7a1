"""Mathematical arguments that settle a question with no search, on a board of any size.

They are an immediate win, a potential bound after Erdős and Selfridge ("crowding"), and two pairing
strategies. One is the mirror, which wins outright if it allows no draw. A mirror is a rotation
or reflection, or a shift halfway round a torus. See docs/method.md.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from tictac.engine.causes import Pairing, draws_allowed
from tictac.engine.filling import needs_of
from tictac.engine.search.kernel import CROWDING, MASK_BITS, MIRROR, MIRROR_FIRST, PAIRING
from tictac.rules.board import Board, geometry_of, open_cells
from tictac.rules.geometry import members, transformed
from tictac.rules.outcomes import Outcome, Player
from tictac.support.errors import LimitError
from tictac.support.limits import PER_LINE_ARGUED, Budget, charge

_MOST_WORK = 500_000  # lines looked at in listing one mirror's draws: a fraction of a second
_needs = lru_cache(maxsize=1)(needs_of)  # several arguments ask about the same board


# Repeated over a board, this puts a pair in every nine cells in a row. A stroke joins a cell to the
# neighbour in its direction that has the same stroke.
_TILE = r"""
    / - - / | \ / \
    \ / - - | | \ |
    / - - / \ | | |
    - - / \ / \ | \
    \ | \ / \ / - -
    | | | \ / - - /
    | \ | | - - / \
    \ / \ | / - - /
""".replace(" ", "").split()
_STEPS = {"-": (0, 1), "|": (1, 0), "\\": (1, 1), "/": (1, -1)}


class Argument(NamedTuple):
    """What an argument found: who gets its way, and how."""

    kind: Literal["immediate", "mirror", "pairing", "crowding"]
    prover: Player
    pairing: Pairing = Pairing()  # of a pairing or a mirror
    image: Sequence[int] = ()  # of a mirror, so that the words can name it
    crowding: Fraction = Fraction()
    bound: Fraction = Fraction()  # which the crowding is under


def by_argument(board: Board, goal: Outcome, pruning: int) -> Argument | None:
    """An argument for or against the side to move forcing `goal`. The quickest are tried first."""
    me = board.to_move
    if board.outcome is not None:
        return Argument("immediate", me if board.outcome in goal else me.other)
    charge(len(geometry_of(board).lines), PER_LINE_ARGUED)
    drawing, its_goal = (me, goal) if Outcome.DRAW in goal else (me.other, ~goal)
    if len(its_goal) == 3:
        return Argument("immediate", drawing)
    empty = open_cells(board).bit_count()
    threats = [need for need in _needs(board)[me] if need.bit_count() == 1]
    if threats and (me.wins in goal or len(threats) == empty):
        # I can complete a line and want to, or every move completes one.
        return Argument("immediate", me if me.wins in goal else me.other)
    own, theirs = harmful_needs(board, drawing, its_goal)
    if empty == 1 or not (own or theirs):
        return Argument("immediate", drawing)

    if pruning & CROWDING:
        # As in the kernel, except that a side with no line left to avoid also gets the bound of 1.
        moves_last = empty % 2 == (drawing is me)
        bound = Fraction(1, 2 if own and moves_last else 1)
        crowding = _weight(own) + _weight(theirs) * (1 if drawing is me else 2)
        if crowding < bound:
            return Argument("crowding", drawing, crowding=crowding, bound=bound)
    if pruning & PAIRING and (pairs := _greedy_pairs(own | theirs) or _tiled(board, own | theirs)):
        return Argument("pairing", drawing, Pairing(pairs))
    if pruning & MIRROR and its_goal == ~drawing.wins:
        for pairing, image in _mirrors(board, drawing):
            return Argument("mirror", drawing, pairing, image)
    mirror = best_mirror(board, goal) if pruning & MIRROR_FIRST else None
    if mirror and not mirror.draws:
        return Argument("mirror", drawing.other, mirror.pairing, mirror.image)
    return None


def harmful_needs(board: Board, side: Player, goal: Outcome) -> tuple[set[int], set[int]]:
    """What the lines that would spoil a side's goal still need: its own, and the other side's."""
    own, theirs = (set() if p.wins in goal else _needs(board)[p] for p in (side, side.other))
    return own, theirs


class Mirror(NamedTuple):
    """A way for one side to answer each move with its image, and the draws that this allows."""

    pairing: Pairing
    image: list[int]
    draws: list[int]  # for each, the empty cells that the opponent gets


@lru_cache(maxsize=1)  # the argument and then each run of the search ask for the same one
def best_mirror(board: Board, goal: Outcome) -> Mirror | None:
    """The mirror with the fewest draws, for the side that needs the other to complete a line.

    `goal` is that of the side to move. None if no mirror is safe, or all allow too many draws.
    """
    side, its_goal = (board.to_move.other, ~goal) if Outcome.DRAW in goal else (board.to_move, goal)
    if side.other.wins not in its_goal:
        return None
    avoids_lines = side.wins not in its_goal
    # A side that wants a line of its own does better to go for it than to mirror towards a draw.
    most = MASK_BITS if avoids_lines else 0
    best = None
    for pairing, image in _mirrors(board, side, protect=avoids_lines):
        with suppress(LimitError):  # its draws are hard to list
            draws = list(islice(draws_allowed(board, side, pairing, Budget(_MOST_WORK)), most + 1))
            if not draws:
                return Mirror(pairing, image, draws)
            if len(draws) <= most:
                best, most = Mirror(pairing, image, draws), len(draws) - 1
    return best


def _weight(needs: set[int]) -> Fraction:
    """Each line weighs 1, halved for every cell that it still needs."""
    most = max((need.bit_count() for need in needs), default=0)
    return Fraction(sum(1 << most - need.bit_count() for need in needs), 1 << most)


def _greedy_pairs(needs: set[int]) -> list[int]:
    """Disjoint pairs of cells such that every line needs a pair; none if it finds no such pairs."""
    pairs: list[int] = []
    paired = 0
    for need in sorted(needs):
        if not any(need & pair == pair for pair in reversed(pairs)):
            if len(spare := list(members(need & ~paired))) < 2:
                return []
            pairs.append(1 << spare[-1] | 1 << spare[-2])
            paired |= pairs[-1]
    return pairs


def _tiled(board: Board, needs: set[int]) -> list[int]:
    """The tile's pairs of empty cells, provided that every line needs one of them."""
    pairs = []
    unpaired = open_cells(board)
    for number in members(unpaired) if board.k >= 9 else ():
        row, col = divmod(number, board.cols)
        stroke = _TILE[row % 8][col % 8]
        down, right = _STEPS[stroke]
        r, c = row + down, col + right
        is_on_board = board.wrap or (r < board.rows and 0 <= c < board.cols)
        pair = 1 << number | 1 << r % board.rows * board.cols + c % board.cols
        if _TILE[r % 8][c % 8] == stroke and is_on_board and (pair & unpaired).bit_count() == 2:
            pairs.append(pair)
            unpaired ^= pair
    return pairs if all(any(need & pair == pair for pair in pairs) for need in needs) else []


def _mirrors(
    board: Board, side: Player, protect: bool = True
) -> Iterator[tuple[Pairing, list[int]]]:
    """The symmetries by which a side can answer every move, each after its pairs.

    If it is to move, it first takes the one empty cell that has no empty partner. With `protect`,
    only those that keep it out of its own lines.
    """
    geometry = geometry_of(board)
    needs = _needs(board)
    last_cell = 1 << len(board.cells) - 1
    half_turn_first = sorted(geometry.symmetries, key=lambda image: image[0] != last_cell)
    for image in geometry.half_shifts + half_turn_first:  # the easiest to describe come first
        partner = {n: image[n].bit_length() - 1 for n in members(open_cells(board))}
        unpaired = sum(1 << n for n, m in partner.items() if m == n or partner.get(m) != n)
        if unpaired.bit_count() != (side is board.to_move):
            continue
        # The other gets one of each pair, or else has completed a line in the image a move sooner.
        rests = (need & ~unpaired for need in needs[side])
        twins = ((rest, transformed(rest, image)) for rest in rests)
        if not protect or all(twin & rest or twin in needs[side.other] for rest, twin in twins):
            pairs = [1 << n | 1 << m for n, m in partner.items() if n < m and not unpaired >> n & 1]
            yield Pairing(pairs, first=unpaired), image
