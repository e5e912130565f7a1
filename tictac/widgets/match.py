"""`play`: games against a strategy."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from tictac.checking.choices import Strategy, as_strategy
from tictac.checking.games import Game, generator, pick
from tictac.engine.claims import fits_table
from tictac.engine.solver import can_force
from tictac.engine.sweeps import ODDS_OF_LOSING, lookup
from tictac.rules.board import Board, as_board
from tictac.rules.outcomes import Outcome, Player, as_player
from tictac.rules.words import name_of
from tictac.strategies import anywhere, contrary, lightest, loser, mirror, winner
from tictac.support import limits
from tictac.support.errors import StrategyError, TictacError, quote
from tictac.widgets.shell import BoardWidget, Event, cured_by
from tictac.widgets.views import Note, View, button, cells, field, menu, messages, text

_OPPONENTS: Mapping[str, tuple[Strategy, str]] = {
    "loser": (loser, "Try to lose. This opponent does all it can to make you win."),
    "winner": (winner, "Try to win. This opponent makes no mistakes."),
    "lightest": (lightest, "Try to lose. This opponent follows a rule of thumb for losing."),
    "contrary": (contrary, "Try to lose. This opponent follows a rule of thumb for losing."),
    "random": (anywhere, "Try to win. This opponent plays anywhere."),
}
_RANDOM_SEEDS = "This game keeps its seed. Each later one gets a random seed."


def play(
    board: Board = Board(),
    *,
    side: Player | str | None = None,
    opponent: Strategy | str = loser,
    seed: int | None = None,
) -> "Play":
    """A widget for playing `side` against a strategy. Its `.board` is the position, as a trait.

    The side is X unless it is given, or the opponent is `mirror` and needs that side.
    The same seed gives the same answers to the same moves. With none, each game draws its own.
    """
    if isinstance(opponent, str):
        named = {name_of(strategy): strategy for strategy, _ in _OPPONENTS.values()}
        named |= {"random": anywhere, "mirror": mirror}
        if opponent not in named:
            raise StrategyError(f"{quote(opponent)} is not a strategy", f"use {', '.join(named)}")
        opponent = named[opponent]
    generator(seed)  # which refuses a bad one
    strategy = as_strategy(opponent)
    if side is None:
        side = _side_against_mirror(as_board(board)) if strategy is mirror else Player.X
    chosen = None if seed is None else int(seed)
    match = Match(Game(as_board(board), ()), as_player(side), strategy, 0, chosen)
    return Play(match.new_game())


def _side_against_mirror(board: Board) -> Player:
    """The mirror moves next if it can, as where it opens in the centre. Otherwise the user does."""
    try:
        mirror(board)
    except StrategyError:
        return board.to_move
    return board.to_move.other


def _refuse_if_mirror_has_no_answer(board: Board) -> None:
    """Or the board would wait for a move, and then refuse every one."""
    cause = None
    for _, child in board.children():
        try:
            mirror(child)
            return
        except StrategyError as error:
            cause = error.cause
    if cause:
        raise StrategyError(cause, "take the other side")


@dataclass(frozen=True)
class Match:
    """Games between a person and a strategy."""

    game: Game
    side: Player
    opponent: Strategy
    seed: int  # of this game
    chosen_seed: int | None  # the user's, for each new game. Without one, each draws its own.
    earlier: tuple[tuple[Player, Strategy, Outcome | None], ...] = ()
    # The answer to the latest question, until the next move: its words, and the cells that it names
    answer: str = ""
    hints: tuple[str, ...] = ()
    slip: tuple[str, ...] = ()

    @property
    def board(self) -> Board:
        return self.game.boards[-1]

    @property
    def to_lose(self) -> bool:
        """Is the opponent one that tries to lose, so that the challenge is to lose first?"""
        return self.opponent in (loser, lightest, contrary)

    @property
    def has_fate(self) -> bool:
        return self.to_lose and self.board.outcome is not None

    @property
    def score(self) -> list[int]:
        """The person's wins, draws and losses, on this side against this opponent."""
        results = [*self.earlier, (self.side, self.opponent, self.board.outcome)]
        wanted = self.side.wins, Outcome.DRAW, self.side.other.wins
        return [results.count((self.side, self.opponent, one)) for one in wanted]

    @property
    def shown_seed(self) -> int:
        return self.seed if self.chosen_seed is None else self.chosen_seed

    def with_seed(self, seed: int | None) -> Self:
        """A game in which the person has moved keeps its own seed, and so is never dropped."""
        match = replace(self, chosen_seed=seed)
        if self.own_turns() and self.board.outcome is None:
            return match if seed is not None else replace(match, answer=_RANDOM_SEEDS)
        return match.new_game()

    def new_game(self, side: Player | None = None, opponent: Strategy | None = None) -> Self:
        seed = Random().randrange(10_000) if self.chosen_seed is None else self.chosen_seed
        earlier = (
            *self.earlier,
            (self.side, self.opponent, self.board.outcome if self.game else None),
        )
        match = replace(
            self,
            side=side or self.side,
            opponent=opponent or self.opponent,
            seed=seed,
            earlier=earlier,
        )
        start = self.game.start
        if match.opponent is mirror and start.to_move is match.side:
            _refuse_if_mirror_has_no_answer(start)
        if fits_table(start):  # solve now, so that clicks are quick
            match.best_moves(start)
        for player in Player if match.to_lose and len(start.moves) <= limits.ODDS_CELLS else ():
            lookup(ODDS_OF_LOSING[player], start)
        return match.after()

    def after(self, *moves: str) -> Self:
        """With these moves from the start, and the opponent's answer if it is due."""
        board = self.game.start.after(*moves)
        if board.outcome is None and board.to_move is not self.side:
            # Seeded by the position, so that the same moves get the same answers. The form of this
            # text, 0 included, decides every seeded game, so it must stay as it is.
            moves += (pick(self.opponent, board, Random(f"{self.seed, 0} {board}")),)
        return replace(self, game=Game(self.game.start, moves), answer="", hints=(), slip=())

    def own_turns(self) -> list[int]:
        return [i for i, board in enumerate(self.game.boards[:-1]) if board.to_move is self.side]

    def best_moves(self, board: Board) -> list[str]:
        return (loser if self.to_lose else winner)(board)

    def with_hint(self) -> Self:
        best = tuple(self.best_moves(self.board))
        aim = "lose" if self.to_lose else "win"
        return replace(self, answer=f"Your best try to {aim}: {' or '.join(best)}.", hints=best)

    def with_fate(self) -> Self:
        """Say after which move the person could be made to win."""
        boards = self.game.boards
        side = self.side
        doomed = [can_force(board, side.other, side.wins) for board in boards]
        if self.board.outcome is not side.wins:
            why = "At no point could you be made to win."
            if any(doomed):
                why = "Your opponent missed its chance."
            return replace(self, answer=f"It never was. {why}")
        for i in reversed(self.own_turns()):  # the opponent may have let an earlier slip go
            if doomed[i + 1] and not doomed[i]:
                safe = [m for m, then in boards[i].children() if can_force(then, side, ~side.wins)]
                move = self.game[i]
                words = f"At move {i + 1}, when you played {move}. You needed {' or '.join(safe)}."
                return replace(self, answer=words, slip=(move,))
        words = "Before your first move: from this start you can be made to win."
        return replace(self, answer=words)


class Play(BoardWidget[Match]):
    def __init__(self, match: Match) -> None:
        self._opponents = dict(_OPPONENTS)
        if match.opponent not in [strategy for strategy, _ in _OPPONENTS.values()]:
            name = name_of(match.opponent)
            label, challenge = f"{name} (yours)", f"Try to beat {name}."
            if match.opponent is mirror:
                label, challenge = name, "The mirror plays first if there is a centre, else second."
            self._opponents[label] = match.opponent, challenge
        super().__init__(match)

    def _next(self, match: Match, event: Event) -> Match:
        typed = event.fields.pop("seed", str(match.shown_seed)).strip()
        new_seed = typed != str(match.shown_seed)
        if new_seed and typed and (not typed.removeprefix("-").isdecimal() or len(typed) > 99):
            raise TictacError(f"{quote(typed)} is not a seed", "type a whole number in Seed")
        with cured_by("try another move, the other side or another opponent"):
            if new_seed:  # an empty box asks for random seeds
                match = match.with_seed(int(typed) if typed else None)
            match event.id:
                case "seed" if typed:  # Enter on the seed that was drawn keeps it for later games
                    return replace(match, chosen_seed=int(typed))
                case "cell" if event.value in match.board.moves:
                    return match.after(*match.game, event.value)
                case "undo" if own := match.own_turns():
                    return match.after(*match.game[: own[-1]])
                case "new":
                    return match.new_game()
                case "side":
                    return match.new_game(side=list(Player)[event.value])
                case "opponent":
                    return match.new_game(opponent=list(self._opponents.values())[event.value][0])
        with cured_by("ask again when the board is fuller"):
            if event.id == "hint" and match.board.outcome is None:
                return match.with_hint()
            if event.id == "fate" and match.has_fate:
                return match.with_fate()
        return match

    def _describe(self) -> View:
        match = self._state
        board = match.board
        side = match.side
        index = [strategy for strategy, _ in self._opponents.values()].index(match.opponent)
        line = " and ".join(" ".join(line) for line in board.completed)
        lead = {
            None: f"Your move, as {side}.",
            Outcome.DRAW: "A draw: you escaped!" if match.to_lose else "A draw.",
            side.wins: f"You won, with {line}.{' You were meant to.' if match.to_lose else ''}",
            side.other.wins: f"You lost, to {line}.",
        }[board.outcome]
        answered = match.game and board.to_move is side
        words = match.answer or (f"{side.other} played {match.game[-1]}." if answered else "")
        notes = dict.fromkeys(match.hints, Note("hint", None, "a best move"))
        lit = match.slip or match.game[-1:]
        menus = [
            menu("side", "You play", Player, list(Player).index(side)),
            menu("opponent", "against", self._opponents, index),
            field("seed", "Seed", str(match.shown_seed), "seed"),
        ]
        buttons = [
            button("new", "New game"),
            button("undo", "Undo", bool(match.own_turns())),
            button("hint", "Hint", board.outcome is None),
            button("fate", "Where was my fate sealed?", match.has_fate),
        ]
        later = f"This game keeps its seed, {match.seed}. The next has {match.shown_seed}."
        texts = [
            text("challenge", list(self._opponents.values())[index][1]),
            text("status", words, lead),
            text("score", "You have won {}, drawn {} and lost {}.".format(*match.score)),
            text("notice", later if match.shown_seed != match.seed else ""),
        ]
        return cells(board, notes, lit) | {"rows": [menus, buttons, messages()], "words": texts}
