"""The command line. Exit status: 0 done, 1 a notebook failed, 2 refused, 128 + n on signal n."""

import codecs
import io
import json
import os
import re
import signal
import sys
import textwrap
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from tictac.checking.proofs import Proof, check
from tictac.commands.options import Arguments, board_of, claim_of, parse
from tictac.engine.claims import Claim
from tictac.engine.reasons import Reason
from tictac.engine.solver import can_force
from tictac.rules.board import Board, stored_rules
from tictac.rules.outcomes import Outcome, Player, outcome_names
from tictac.rules.words import ENGLISH, claim, describe, game_name
from tictac.support import files
from tictac.support.errors import LimitError, TictacError, quote
from tictac.trees import export_tree

_IN_ASCII = str.maketrans({"×": "x", "–": "-", "−": "-", "…": "..."})
_TREE = rb'\{"format":\d+,.*?"value":\w+,"children":'
_ATLAS = rb"rows,cols,k,hypothesis,x_can_lose,value(,basis)?(,wrap)?\r?\n"


def main(argv: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        _keep_legible(stream)
    if argv is None:  # this is the program itself, and not a call from someone else's
        _interrupt_on_termination()
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        status = _COMMANDS[arguments.command](arguments) or 0
        sys.stdout.flush()
    except TictacError as error:
        print(f"tictac: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("tictac: out of memory; use a smaller board or a later position", file=sys.stderr)
        return 2
    except OSError as error:  # the output's reader has gone, or its disk is full
        if not isinstance(error, BrokenPipeError):
            print(f"tictac: {error}", file=sys.stderr)
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt as stop:
        with suppress(OSError):  # after a hang-up there is no terminal
            print("tictac: interrupted; no file was left half written", file=sys.stderr)
        status = 128 + int(stop.args[0] if stop.args else signal.SIGINT)
        if argv is None and threading.active_count() > 1:
            os._exit(status)  # an ordinary exit would wait for the compiler's thread
    return int(status)


def _keep_legible(stream: object) -> None:
    """Where the output is not UTF-8, as in a file or a pipe on Windows, write our signs in ASCII.

    There its reader may well assume another encoding, in which × would be some other sign.
    """
    if not isinstance(stream, io.TextIOWrapper):
        return
    encoding = codecs.lookup(stream.encoding).name

    def respell(error: Any) -> tuple[bytes, int]:
        text = error.object[error.start : error.end].translate(_IN_ASCII)
        return text.encode(encoding, "replace"), error.end

    if encoding.startswith("utf"):
        stream.reconfigure(errors="replace")
    elif stream.errors != "tictac":
        codecs.register_error("tictac", respell)
        stream.reconfigure(encoding="ascii", errors="tictac")


def _interrupt_on_termination() -> None:
    """Make SIGTERM and SIGHUP act as Ctrl-C does, so that a half-written file is removed."""

    def interrupt(number: int, frame: object) -> NoReturn:
        raise KeyboardInterrupt(number)

    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, interrupt)


def _verdict(arguments: Arguments) -> None:
    board = board_of(arguments)
    player, goal = claim_of(arguments)
    question = Claim(board, player, goal, arguments.budget)
    reason = Reason(question)
    holds = reason.holds
    moves = _after_each_move(question, reason)
    if arguments.json:
        rules = stored_rules(board)
        del rules["format"]
        answer = {
            "board": str(board),
            **rules,
            "to_move": None if board.outcome else board.to_move,
            "outcome": board.outcome and board.outcome.name,
            "player": player,
            "goal": outcome_names(goal),
            "holds": holds,
            "moves": moves,
            "basis": reason.basis,
            "argument": reason.argument,
            "pairs": reason.pairs,
            "spare": reason.spare,
        }
        print(json.dumps(answer))
        return
    state = (
        f"finished: {ENGLISH.result(board.outcome)}"
        if board.outcome
        else f"{board.to_move} to move"
    )
    print(f"{board} ({game_name(board)}; {state})")
    print(f"{'Yes' if holds else 'No'}: {claim(player, goal, holds)}.")
    print(textwrap.fill(reason.why, 80))
    for value, words in (True, "True"), (False, "False"), (None, "Not settled"):
        if cells := [move for move in moves if moves[move] == value]:
            print(f"{words} after: {' '.join(cells)}")


def _after_each_move(question: Claim, reason: Reason) -> dict[str, bool | None]:
    """Whether the claim holds then; None if a search with a tenth of the budget does not say."""
    board = question.start
    if board.to_move is not reason.prover:  # so no move changes the verdict
        return dict.fromkeys(board.moves, reason.holds)
    classes = {move: child.canonical() for move, child in board.children()}
    found: dict[Board, bool | None] = {}  # by class
    if reason.found.first_move:
        found[classes[reason.found.first_move]] = reason.holds
    for move, child in board.children():
        if classes[move] in found:
            continue
        if question.method == "table":
            found[classes[move]] = question.holds_at(child)
        else:
            with suppress(LimitError):  # the board is too large for any search
                found[classes[move]] = question.within(child, max(1, question.budget // 10))
    return {move: found.get(classes[move]) for move in board.moves}


def _refuse_another_kind(path: str, kind: str, opening: bytes) -> None:
    """A command replaces only an empty file, or one that begins as its own do."""
    if (target := files.as_path(path)).is_file():
        with target.open("rb") as file:
            start = file.read(10**7)
        if start and not re.match(opening, start):
            raise TictacError(
                f"{quote(path)} is there, and is not {kind}", "name another file to write"
            )


def _check(arguments: Arguments) -> None:
    proof = Proof.load(arguments.file)
    games = sum(check(proof).games.values())
    print(f"Valid: {claim(proof.player, proof.goal, proof.holds)} from {proof.board!r}.")
    print(f"With {proof.prover}'s moves, all {games:,} games end in {describe(proof.target)}.")


def _export(arguments: Arguments) -> None:
    player, goal = claim_of(arguments)
    board = board_of(arguments)
    _refuse_another_kind(arguments.file, "an exported tree", _TREE)
    nodes = export_tree(board, arguments.file, player=player, goal=goal, budget=arguments.budget)
    print(f"Wrote {nodes:,} nodes to {arguments.file}")


def _figures(arguments: Arguments) -> int:
    from tictac.commands import gallery
    from tictac.drawing.style import Style

    out = files.as_path(arguments.out or _home() / "figures")
    theme = arguments.theme or "light"
    players = arguments.players or ("X", "O")
    style = Style(
        arguments.width, theme, names=players, size=arguments.size, height=arguments.height
    )
    # A figure's name that follows --format is still a figure's name.
    names = arguments.names + [word for word in arguments.format if word in gallery.NAMES]
    formats = [word.lower() for word in arguments.format if word not in gallery.NAMES]
    options = gallery.Options(formats, style, arguments.theme, arguments.transparent)
    wrote_all = gallery.render(out, names, options)
    print(f"The gallery is {out / 'README.md'}")
    return 0 if wrote_all else 2


def _site(arguments: Arguments) -> int:
    from tictac.commands import site

    wrote_all = site.build(out := files.as_path(arguments.out))
    print(f"Open {out / 'index.html'}")
    return 0 if wrote_all else 2


def _atlas(arguments: Arguments) -> None:
    """An answer that is in the file stays, unless this run settles it. It may have taken hours."""
    from tictac.tables import atlas
    from tictac.tables.results import earlier_atlas

    path = files.as_path(arguments.file)

    def in_the_file() -> Any:
        _refuse_another_kind(arguments.file, "an atlas", _ATLAS)
        return earlier_atlas(path, arguments.wrap)

    in_the_file()  # so that a refusal comes before the work
    text = ""
    try:
        with files.replacing(path) as file:  # opened first, for the same reason
            table = atlas(
                arguments.cells,
                also=arguments.also,
                budget=arguments.budget,
                wrap=arguments.wrap,
                basis=arguments.basis,
            ).convert_dtypes()
            solved, text = len(table), table.to_csv(lineterminator="\n")
            if (earlier := in_the_file()) is not None:  # again, as it may have changed meanwhile
                columns = max(list(table), list(earlier), key=len)  # one may lack the basis
                table = table.combine_first(earlier)[columns].sort_index()
            file.write(table.to_csv(lineterminator="\n").encode())
    except TictacError:  # such as a file that a spreadsheet has opened meanwhile
        if text:
            print(f"The file was not written, so here are this run's answers:\n{text}", end="")
        raise
    kept = f", of which {len(table) - solved} were kept from it" if len(table) > solved else ""
    print(f"Wrote {len(table)} boards to {arguments.file}{kept}")


def _reproduce(arguments: Arguments) -> int:
    from tictac.commands import folders, gallery, reproduce

    out = files.as_path(arguments.out or _home())
    more = [files.as_path(name) for name in arguments.more]
    if missing := [str(path) for path in more if not path.is_file()]:
        raise TictacError(f"there is no notebook {quote(missing[0])}", "check the path")
    folders.make_folder(out / "notebooks")
    wrote_all = gallery.render(out / "figures")  # first, because a notebook checks the stored proof
    if not reproduce.run_all(out / "notebooks", more):
        return 1
    holds = can_force(Board(), Player.O, Outcome.X_WINS)
    print(f"\nCan O always force X to win? {'Yes' if holds else 'No'}.\n")
    print(f"Notebooks: {out / 'notebooks'}\nFigures:   {out / 'figures'}")
    return 0 if wrote_all else 2


def _home() -> Path:
    """Where results go unless told: the clone, or the working folder if tictac is installed."""
    root = files.notebooks_folder().parent
    return Path() if root == Path(__file__).resolve().parents[1] else root


_COMMANDS: dict[str, Callable[[Arguments], int | None]] = {
    "verdict": _verdict,
    "check": _check,
    "export": _export,
    "figures": _figures,
    "site": _site,
    "atlas": _atlas,
    "reproduce": _reproduce,
}
