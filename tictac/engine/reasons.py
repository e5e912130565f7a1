"""`explain`: a verdict together with its reason.

`search/arguments.py` or `pairings.py` finds an argument, and `plans.py` plays it. Where there is
none, `findings.py` computes what to play. `wording.py` puts either in words.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NoReturn

from tictac.engine.claims import Claim
from tictac.engine.findings import Findings, from_search, from_table
from tictac.engine.plans import Plan, plan_to_explain
from tictac.engine.wording import sentences
from tictac.rules.board import Board, as_board, follows, geometry_of
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Outcome, Player
from tictac.rules.words import ENGLISH, Words, are_names
from tictac.support.errors import StrategyError, TictacError, quote

Found = Plan | Findings


def explain(
    board: Board,
    player: Player | str = Player.O,
    goal: Goal = Outcome.X_WINS,
    *,
    budget: int | None = None,
) -> "Reason":
    """Whether `player` can force `goal`, as in `can_force`, and why."""
    return Reason(Claim(board, player, goal, budget))


def _find(question: Claim, holds: bool | None, kept: Found | None) -> Found:
    """An argument if there is one, and otherwise what a table or the search says to play."""
    if isinstance(kept, Plan):
        return kept
    board, goal = question.start, question.goal
    first = kept.first_move if kept else None
    if isinstance(goal, Outcome) and (plan := plan_to_explain(board, question.player, goal, first)):
        return plan
    if question.method != "search":
        return from_table(question, first)
    return kept or from_search(question, question.holds_at(board) if holds is None else holds)


class Reason:
    """A verdict, with what to play and, if one is found, a short argument. Made by `explain`.

    `holds` is the verdict, and `prover` is the player if it holds, and otherwise the opponent.
    `basis` is "argument", "table" or "search". `argument` is "immediate", "mirror", "pairing",
    "crowding" or None. `pairs` are the cells that a mirror or a pairing joins, and `spare` is the
    cell that a pairing leaves to the opponent, or None.
    """

    def __init__(
        self, question: Claim, holds: bool | None = None, kept: Found | None = None
    ) -> None:
        """A caller can give the verdict, or what is left of an earlier reason's advice."""
        self._claim = question
        self._board = board = question.start
        self.found = found = _find(question, holds, kept)
        plan = found if isinstance(found, Plan) else None
        if plan and plan.is_by_pairs:
            _ = plan.causes  # so that a faulty pairing gives no verdict
        self.basis = "argument" if plan else "search" if question.method == "search" else "table"
        self.prover = found.prover
        self.holds = self.prover is question.player
        self.argument = plan.argument.kind if plan else None
        self.pairs = tuple(map(geometry_of(board).named, plan.pairs)) if plan else ()
        self.spare = geometry_of(board).named(plan.spare)[0] if plan and plan.spare else None
        # A move that the reason names is the move that its strategy plays.
        self._moves = {board: found.first_move}
        if isinstance(found, Findings):
            self._moves |= {board.after(move): cell for move, cell in found.answers.items()}

    @cached_property
    def why(self) -> str:
        return sentences(self.found, ENGLISH, is_drawn=False)

    def in_words(self, names: Sequence[str] = ("X", "O"), *, is_drawn: bool = False) -> str:
        """The verdict and why, with these names for X and O.

        Under a picture that shows them, many pairs are not listed.
        """
        if not are_names(names):
            raise TictacError(f"names cannot be {quote(names)}", 'give two, as in ("P1", "P2")')
        say = Words(names=(names[0], names[1]))
        player, goal = self._claim.player, self._claim.goal
        verdict = say.claim(player, goal, self.holds)
        if goal is player.other.wins:
            can = "can" if self.holds else "cannot"
            verdict = f"{say.names[player]} {can} force {say.names[player.other]} to win"
        return f"{verdict}. {sentences(self.found, say, is_drawn)}"

    def strategy(self, board: Board) -> list[str]:
        """The prover's move. With it, the prover gets its way."""
        if as_board(board).outcome is not None:
            return []
        choose = self.found.move if isinstance(self.found, Plan) else self._computed_move
        if move := choose(board):
            return [move]
        raise StrategyError(
            f"this reason has no move at {board}", f"follow it as {self.prover} from {self._board}"
        )

    def _computed_move(self, board: Board) -> str | None:
        """Kept, because what a brief search finds depends on the searches before it."""
        is_due = board.to_move is self.prover and follows(board, self._board)
        if is_due and board not in self._moves:
            self._moves[board] = self._claim.move_to(self.holds, dict(board.children()))
        return self._moves.get(board)

    def __bool__(self) -> NoReturn:
        raise TictacError("a reason is neither true nor false", "ask for its .holds")

    def __repr__(self) -> str:
        return self.in_words()

    def __reduce__(self) -> tuple[object, ...]:
        question = self._claim
        explain_again = partial(explain, budget=question.budget)
        return explain_again, (self._board, question.player, question.goal)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        from tictac.drawing.reasons import draw_reason

        return draw_reason(self)._repr_mimebundle_()
