"""What a caption says about the rules. It sets none of them, so it must agree with the call.

A clause counts if it does nothing but state a rule, as "It is now O's turn" does.
A few phrases, such as "O to move", count wherever they stand.
All else is a title, such as "O plays b1" or "X has two in a row". All text here is in capitals.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tictac.support.errors import BoardError

START_WORDS = {"FIRST", "START", "STARTS", "STARTED", "STARTING", "STARTER", "OPENS", "OPENED"}
START_WORDS |= {"BEGIN", "BEGINS", "BEGAN", "BEGUN"}
TURN_WORDS = {"TURN", "MOVE", "MOVES", "PLAY", "PLAYS", "GO", "GOES", "NEXT", "CURRENT"}
_TORUS_WORDS = {"TORUS", "TOROIDAL"}
_SMALL_WORDS = {
    *("A", "AN", "THE", "THIS", "IT", "ITS", "S", "YOU", "YOUR", "WHO", "WHOSE"),
    *("IS", "ARE", "WAS", "HAS", "HAD", "MUST", "WILL", "SHOULD", "MAKE", "MAKES"),
    *("BY", "FOR", "OF", "ON", "TO", "UP", "WITH", "NOW", "HERE", "PLEASE"),
    *("PLAYER", "SIDE", "PLAYED", "MOVED", "WENT"),
    *("BOARD", "GRID", "SIZE", "GAME", "RULE", "RULES", "TIC", "TAC", "TOE"),
}
_NUMBERS = "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"
_SIZE = re.compile(r"\b([1-9]\d?) ?(?:X|BY) ?([1-9]\d?)\b")
_LENGTH = re.compile(r"\b(?:(\d\d?) IN A ROW|IN A ROW (\d\d?)|K (\d\d?))\b(?: WINS| TO WIN)?")
_CLAUSE_END = re.compile(r"[][,;.!?()|]| - |\s\s|\b(?:AND|BUT)\b|(?=\bAFTER\b)")
_TO_MOVE = re.compile(r"\b([XO]) (?:TO (?:MOVE|PLAY|GO)|S TURN)\b(?! FIRST)")
_FIRST = re.compile(r"\b([XO]) (?:(?:GOES|MOVES|PLAYS|WENT|TO MOVE|TO PLAY|TO GO) FIRST|STARTS)\b")
_DENIALS = {"NO", "NOT", "NON", "ISN"}


class Statement(NamedTuple):
    """The rules that one clause states. Those that it does not state are left empty."""

    first: str = ""  # the letter of the player who started
    to_move: str = ""
    k: int | None = None
    size: tuple[int, int] | None = None
    is_torus: bool = False


def statements(captions: str) -> list[Statement]:
    """One for each clause that does nothing but state rules, and for each phrase that counts."""
    found: list[Statement] = []
    for line in captions.splitlines():
        found += [*map(_statement, _clauses(line)), *_phrases(line)]
    return [statement for statement in found if statement != Statement()]


def _phrases(line: str) -> Iterator[Statement]:
    """Those that state a rule wherever they stand. What follows "after" tells of earlier moves."""
    line = re.split(r"\bAFTER\b", line)[0]
    words = set(_SIZE.sub("", _plain_words(line)).split())
    players = words & {"X", "O"}
    yield Statement(is_torus=bool(words & _TORUS_WORDS) and not words & _DENIALS)
    yield from (Statement(k=int(k)) for k in re.findall(r"\bK *[=:] *(\d\d?)\b", line))
    # A phrase does not run over punctuation, as it would in "Last move: X. To move: O".
    for part in map(_plain_words, re.split(r"[,;.:!?|]| - |\t", line)):
        yield from (Statement(to_move=player) for player in _TO_MOVE.findall(part))
        yield from (Statement(first=player) for player in _FIRST.findall(part))
        if not players:
            yield from (Statement(k=int(k)) for k in re.findall(r"\b(\d\d?) IN A ROW\b", part))
        if len(players) == 1 and re.search(r"\bYOUR (MOVE|TURN)\b", part):
            yield Statement(to_move="".join(players))


def _clauses(line: str) -> Iterator[str]:
    """The line, its parts between punctuation, and their parts between colons.

    The longer ones are needed too, for "Your move, O" and "Next player: O".
    """
    yield line
    for part in _CLAUSE_END.split(line):
        yield part
        yield from part.split(":")


def _statement(clause: str) -> Statement:
    """What a clause states, which is nothing if it has a word that is in none of the lists."""
    text = _plain_words(clause)
    size, length = _SIZE.search(text), _LENGTH.search(text)
    words = set(_LENGTH.sub("", _SIZE.sub("", text, count=1), count=1).split())
    players = words & {"X", "O"}
    if words - players - START_WORDS - TURN_WORDS - _TORUS_WORDS - _SMALL_WORDS:
        return Statement()
    is_about_start, is_about_turn = bool(words & START_WORDS), bool(words & TURN_WORDS)
    if len(players) > 1 or (players and not (is_about_start or is_about_turn)):
        return Statement()
    player = "".join(players)
    return Statement(
        first=player if is_about_start else "",
        to_move="" if is_about_start else player,  # "O moves first" says nothing of this turn
        k=int("".join(length.groups(""))) if length else None,
        size=(int(size[1]), int(size[2])) if size else None,
        is_torus=bool(words & _TORUS_WORDS),
    )


def _plain_words(clause: str) -> str:
    """With one space between words, no punctuation, and numbers as digits."""
    spellings = {word: str(n) for n, word in enumerate(_NUMBERS, 1)} | {"XS": "X", "OS": "O"}
    words = [spellings.get(word, word) for word in re.findall(r"[^\W_]+", clause)]
    return re.sub(r"\bPLAYER [12]\b", "PLAYER", " ".join(words))


def refuse_other_rules(said: list[Statement], rows: int, cols: int, k: int, wrap: bool) -> None:
    """Compare the statements with the size that was read, and with the call's `k` and `wrap`."""
    for statement in said:
        if statement.is_torus and not wrap:
            raise BoardError(
                "the caption says that this is a torus",
                "remove the caption or, if lines are to run over the edges, say wrap=True",
            )
        if statement.size and sorted(statement.size) != sorted([rows, cols]):
            size = "{}×{}".format(*statement.size)
            raise BoardError(
                f"the caption says {size}, but the board is {rows}×{cols}",
                "remove the caption, or check the rows",
            )
        if statement.k is not None and statement.k != k:
            raise BoardError(
                f"the caption says {statement.k} in a row, but k is {k}",
                f"remove the caption or, if it takes {statement.k} to win, say k={statement.k}",
            )
