"""Testing a strategy against every reply. This uses the rules alone, and never the solver."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, NoReturn

from tictac.checking.choices import CheckedStrategy, Choices, Strategy, as_strategy
from tictac.checking.games import Game
from tictac.rules.board import Board, as_board, empty_count
from tictac.rules.goals import Goal, GoalTest
from tictac.rules.outcomes import Outcome, Player, Tally, as_player
from tictac.rules.words import describe
from tictac.support import limits
from tictac.support.errors import TictacError
from tictac.support.progress import progress


@dataclass(slots=True)
class _Arrivals:
    """The games that meet in a position, and go on from it together."""

    ways: int  # how many they are
    weight: int  # their chance, as a whole number over their layer's denominator
    moves: tuple[str, ...]  # of one of them
    chosen: Choices | None  # the strategy's moves, if it is its turn


@dataclass(frozen=True, repr=False)
class Audit:
    """Everything that can happen when a strategy is followed. Made by `audit` and `check`."""

    goal: Goal
    counterexample: Game | None  # a shortest game that misses the goal
    games: Tally[int]
    chance: Tally[Fraction]  # when every free choice is made at random, by any weights given
    positions: int
    nodes: int

    @property
    def holds(self) -> bool:
        """Does every game end in the goal?"""
        return self.counterexample is None

    def __bool__(self) -> NoReturn:
        raise TictacError("an audit is neither true nor false", "ask for its .holds")

    def __repr__(self) -> str:
        if self.counterexample is None:
            games = f"all {sum(self.games.values()):,} games end in {describe(self.goal)}"
            return f"Holds for the moves that the strategy gave: {games}."
        outcome = self.counterexample.outcome
        assert outcome is not None
        moves = " ".join(self.counterexample) or "of no moves"
        return f"Fails: the game {moves} ends in {describe(outcome)}, not {describe(self.goal)}."

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]] | None:
        game = self.counterexample
        return None if game is None else game._repr_mimebundle_(repr(self))


def audit(
    strategy: Strategy,
    board: Board,
    player: Player | str,
    goal: Goal,
    *,
    budget: int = limits.POSITIONS,
) -> Audit:
    """Play `strategy` as `player`, with every tie-break, against every reply."""
    return play_out({as_player(player): as_strategy(strategy)}, as_board(board), goal, budget)


def play_out(sides: Mapping[Player, Strategy], board: Board, goal: Goal, budget: int) -> Audit:
    """Follow every game in which each side keeps to its strategy, if it has one."""
    meets_goal = GoalTest(goal)
    allowance = limits.Budget(budget)
    games = dict.fromkeys(Outcome, 0)
    chance = dict.fromkeys(Outcome, Fraction())
    followed = {player: CheckedStrategy(sides[player], allowance) for player in sides}
    counterexample = None
    nodes = 0
    reached = 0

    def moves_at(position: Board) -> Choices | None:
        """Asked as soon as a position is met, so that a gap in a proof stops the work at once."""
        strategy = followed.get(position.to_move)
        if strategy is None or position.outcome is not None:
            allowance.spend()
            return None
        allowance.spend(limits.cost(len(board.cells), empty_count(position) + board.k))
        return strategy(position)

    # A layer holds the positions after equally many moves.
    layer = {board: _Arrivals(1, 1, (), moves_at(board))}
    denominator = 1
    empty = len(board.moves)
    with progress("Auditing", None, "positions") as advance:
        while layer:
            following: dict[Board, _Arrivals] = {}
            parts = lcm(
                *{sum(x.chosen.values()) if x.chosen else empty or 1 for x in layer.values()}
            )
            for position, here in layer.items():
                nodes += here.ways
                advance(1)
                if position.outcome is not None:
                    games[position.outcome] += here.ways
                    chance[position.outcome] += Fraction(here.weight, denominator)
                    if not meets_goal(position) and counterexample is None:
                        counterexample = Game(board, here.moves)
                    continue
                chosen = here.chosen
                unit = here.weight * parts // (sum(chosen.values()) if chosen else empty)
                children = (
                    [(m, position.after(m)) for m in chosen] if chosen else position.children()
                )
                for move, child in children:
                    if (there := following.get(child)) is None:
                        there = _Arrivals(0, 0, (*here.moves, move), moves_at(child))
                        following[child] = there
                    there.ways += here.ways
                    there.weight += unit * chosen[move] if chosen else unit
            reached += len(layer)
            layer = following
            denominator *= parts
            empty -= 1
    meets_goal.warn_if_always_none()
    for strategy in followed.values():
        strategy.confirm()
    return Audit(goal, counterexample, Tally(games), Tally(chance), reached, nodes)
