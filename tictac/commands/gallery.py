"""Writing everything a write-up needs into one folder: figures, tables, proofs and the pages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tictac import figures, tables
from tictac.checking.proofs import proof_text
from tictac.commands.contents import FIGURES, FORMATS, index
from tictac.commands.folders import Contents, lock, make_folder, write_all
from tictac.commands.pages import PAGES
from tictac.drawing.canvas import PAGE
from tictac.drawing.steps import animation
from tictac.drawing.style import Style, words_of
from tictac.engine.counting import census
from tictac.engine.proving import prove
from tictac.rules.board import Board
from tictac.rules.outcomes import Outcome, Player
from tictac.rules.words import COLUMNS
from tictac.strategies import anywhere, contrary, lightest, loser, mirror, winner
from tictac.support.errors import LimitError, TictacError, quote
from tictac.support.progress import progress
from tictac.trees import game_tree

TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "openings": lambda: tables.openings(fold=True),
    "games-by-length": tables.games_by_length,
    "positions-by-ply": tables.positions_by_ply,
    "who-can-force": tables.who_can_force,
    "known": tables.known,
    "matchups": lambda: tables.matchups(
        [winner, loser, lightest, contrary, anywhere, mirror],
        [winner, loser, lightest, contrary, anywhere],
    ),
}

# For each file, the goal about which it proves whether O can force it
PROOFS = {"refutation.proof.json": Outcome.X_WINS, "o-never-wins.proof.json": ~Outcome.O_WINS}
NAMES = (*FIGURES, "animation", "tables", "proofs", *PAGES)


def _openings_to_print() -> pd.DataFrame:
    """Unlike the CSV file, this counts the games after every cell of a kind, so they add up."""
    folded = tables.openings(fold=True)
    counts = [*COLUMNS.values(), "games"]
    table: Any = folded[counts].mul(folded["moves"], axis=0)
    table.insert(0, "choices", folded["moves"])
    table.loc["all"] = table.sum()
    for name, chance in zip(COLUMNS.values(), census(Board()).chance.values(), strict=True):
        table[f"{name}_share"] = table[name] / table["games"]
        table[f"{name}_chance"] = [*folded[f"{name}_chance"], chance]
    table = table[sorted(table, key=lambda name: (name.endswith("chance"), name.endswith("share")))]
    table["forced"] = [*folded["hypothesis"], folded["hypothesis"].all()]
    return pd.DataFrame(table).rename_axis("opening")


class Options(NamedTuple):
    formats: Sequence[str] = ()  # all, if there are none
    style: Style = Style()
    page_theme: str | None = None  # without one, the pages follow the reader's setting
    transparent: bool = False


def render(out: Path, names: Sequence[str] = (), options: Options = Options()) -> bool:
    """Write the named parts, or all of them, and a gallery of what the folder then holds.

    A figure that does not fit the style's size is refused only if it was asked for by name.
    Returns whether every file could be written.
    """
    for given, known, kind in (names, NAMES, "figure"), (options.formats, FORMATS, "format"):
        if unknown := [name for name in given if name not in known]:
            raise TictacError(
                f"unknown {kind} {quote(unknown[0])}", f"choose from {', '.join(known)}"
            )
    make_folder(out)
    contents: Contents = {}
    with progress("Rendering", len(names or NAMES), "parts") as advance:
        for name in names or NAMES:
            try:
                contents |= files_of(name, options)
            except LimitError:
                if names:
                    raise
                print(f"{name} does not fit the size asked for, so it is laid out for a page")
                contents |= files_of(name, _for_a_page(options))
            advance(1)
    with lock(out):  # or another run could add files that this index then leaves out
        readme = index(lambda name: name in contents or (out / name).exists(), TABLES)
        return write_all(out, contents | {"README.md": readme})


def files_of(name: str, options: Options = Options()) -> Contents:
    """The files of one part of the gallery."""
    style = options.style
    if name in FIGURES:
        figure = FIGURES[name].draw(style=style)
        kinds = options.formats or FORMATS
        return {f"{name}.{x}": figure.as_bytes(x, transparent=options.transparent) for x in kinds}
    if name == "animation":
        return {"method.gif": animation(game_tree(figures.LATE), style)}
    if name == "tables":
        return _table_files(style)
    if name == "proofs":
        return {file: proof_text(prove(Board(), Player.O, goal)) for file, goal in PROOFS.items()}
    return {f"{name}.html": PAGES[name](words_of(style), options.page_theme)}


def _for_a_page(options: Options) -> Options:
    width = max(options.style.width or PAGE, PAGE)
    return options._replace(style=replace(options.style, width=width, size=None, height=None))


def _table_files(style: Style) -> Contents:
    on_paper = replace(style, width=style.width or PAGE)
    contents: Contents = {}
    for title, make in TABLES.items():
        table = make()
        printed = _openings_to_print() if title == "openings" else table
        contents[f"tables/{title}.csv"] = table.to_csv(lineterminator="\n", index=title != "known")
        without_links = printed.drop(columns="where", errors="ignore")
        contents[f"tables/{title}.tex"] = tables.to_latex(without_links, style=on_paper)
        contents[f"tables/{title}.md"] = tables.to_markdown(printed, style=style)
    return contents
