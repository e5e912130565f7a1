"""What a pairing is, and the one test of whether it proves a claim. Sets of cells are bits.

The finders have quicker filters of their own, but nothing is explained until it passes this test.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tictac.engine.filling import fillings, needs_of
from tictac.rules.board import Board, open_cells
from tictac.rules.geometry import members
from tictac.rules.outcomes import Outcome, Player
from tictac.support.limits import SEARCH_NODES, Budget

# Why a line is never completed. It needs both cells of a pair; or the spare; or cells whose
# partners complete a line for the opponent first; or the cell that the prover takes first.
Cause = Literal["pair", "spare", "partners", "first"]


class Pairing(NamedTuple):
    """The prover answers each move with its partner, and so gets one cell of every pair."""

    pairs: Sequence[int] = ()
    spare: int = 0  # the cell that the prover leaves to the opponent, if there is one
    first: int = 0  # the cell that the prover must take first, if there is one


def causes(
    board: Board, prover: Player, target: Outcome, pairing: Pairing
) -> dict[Player, dict[int, Cause]]:
    """For each player who must not win, and each line that it can still complete: why it won't.

    This is the table in docs/method.md. A pairing that fails it is a bug, so that raises.
    """
    pairs, spare, first = pairing
    needs, empty, opponent = needs_of(board), open_cells(board), prover.other
    partner = {number: pair ^ 1 << number for pair in pairs for number in members(pair)}
    used = sum(pairs) + spare + first
    # Then the prover only ever answers, unless the opponent takes the spare.
    is_whole = used == empty and bool(first) == (board.to_move is prover)

    def fault(what: str) -> RuntimeError:
        return RuntimeError(f"a bug in tictac: its pairing for {prover} at {board!r} {what}")

    def cause(side: Player, need: int) -> Cause:
        partners = sum(partner.get(number, 0) for number in members(need))
        if partners & need:
            return "pair"
        if side is opponent and need & first:
            return "first"
        if side is prover and is_whole and need & spare:
            return "spare"
        may_use_partners = side is prover and is_whole and not spare and opponent.wins in target
        wanted = needs[opponent] if may_use_partners else ()
        if partners in wanted or any(line & partners == line for line in wanted):
            return "partners"
        raise fault(f"lets {side} complete a line")

    if (used & empty).bit_count() != 2 * len(pairs) + bool(spare) + bool(first):
        raise fault("uses a cell twice, or one that is taken")
    if (spare and not is_whole) or (first and board.to_move is not prover):
        raise fault("is out of turn")
    draws = draws_allowed(board, prover, pairing, Budget(SEARCH_NODES))
    if Outcome.DRAW not in target and next(draws, None) is not None:
        raise fault("allows a draw")
    feared = [side for side in (prover, opponent) if side.wins not in target]
    return {side: {need: cause(side, need) for need in needs[side]} for side in feared}


def draws_allowed(board: Board, prover: Player, pairing: Pairing, budget: Budget) -> Iterator[int]:
    """Each draw that can come of the pairing, as the empty cells that the opponent gets."""
    empty, needs = open_cells(board), needs_of(board)
    # What a player never gets counts as one more line of that player's.
    never = {prover: pairing.spare, prover.other: pairing.first}
    needs = {side: needs[side] | ({*pairing.pairs, never[side]} - {0}) for side in Player}
    for xs in fillings(board, empty, needs, budget):
        yield xs if prover is Player.O else empty ^ xs
