"""How things look: the colours of every figure, widget and page, and the user's choices."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Real
from typing import Any, NamedTuple

from tictac.drawing.phrases import ENGLISH, PHRASES, REWORDED, Phrasebook
from tictac.rules.words import PLACEHOLDER, are_names
from tictac.support import limits
from tictac.support.errors import TictacError, quote


class Theme(NamedTuple):
    """The hues stay apart for colour-blind readers, and none is ever the only cue."""

    paper: str
    ink: str
    muted: str  # lesser text, and the border of a false board
    faint: str  # grid lines and lesser edges
    x: str
    o: str
    true: str
    true_fill: str
    lit: str  # the cell just played
    highlight: str  # a line of play
    x_wins: str  # this and the next two colour the bars of charts
    draws: str
    o_wins: str


_COLOURS = {  # in the light, dark and grey themes
    "paper": ("#ffffff", "#111111", "#ffffff"),
    "ink": ("#222222", "#eeeeee", "#000000"),
    "muted": ("#555555", "#bbbbbb", "#444444"),
    "faint": ("#8f8f8f", "#858585", "#888888"),
    "x": ("#0067a5", "#6cc0f5", "#000000"),
    "o": ("#c85400", "#ffa45e", "#000000"),
    "true": ("#00694d", "#5fd0a5", "#000000"),
    "true_fill": ("#c9e9d9", "#17402f", "#e2e2e2"),
    "lit": ("#ffd84d", "#5e5010", "#a8a8a8"),
    "highlight": ("#e59bc8", "#b0508f", "#b4b4b4"),
    "x_wins": ("#0067a5", "#6cc0f5", "#333333"),
    "draws": ("#dddddd", "#555555", "#dddddd"),
    "o_wins": ("#e28e4d", "#e07f2e", "#a0a0a0"),
}
THEMES = {
    theme: Theme(**{part: colours[i] for part, colours in _COLOURS.items()})
    for i, theme in enumerate(["light", "dark", "grey"])
}


def coloured(template: str) -> str:
    """A style sheet or page, with @light@ and @dark@ replaced by those themes as CSS variables.

    @night@ is the filter that turns a light picture dark, and keeps its hues.
    """
    for name, theme in THEMES.items():
        colours = [
            f"--{key.replace('_', '-')}: {colour};" for key, colour in theme._asdict().items()
        ]
        colours.append(f"color-scheme: {'dark' if name == 'dark' else 'light'};")
        template = template.replace(f"@{name}@", " ".join(colours))
    return template.replace("@night@", "invert(.93) hue-rotate(180deg)")


class Phrases(Mapping[str, str]):
    """A mapping that cannot change, and so can be hashed."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        self._phrases = dict(phrases)

    def __getitem__(self, key: str) -> str:
        return self._phrases[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._phrases)

    def __len__(self) -> int:
        return len(self._phrases)

    def __hash__(self) -> int:
        return hash(tuple(self.items()))

    def __repr__(self) -> str:
        return repr(self._phrases)


@dataclass(frozen=True, repr=False)
class Style:
    """How a figure looks.

    `width` is in inches: the figure is exactly that wide, and laid out for it. `theme` is "light",
    "dark" or "grey". `font` is a family's name or a font file. `names` are what the text calls X
    and O. `words` replaces phrases, and `Style().words` lists them all. `key=False` drops
    the legend. `size` is that of the type, in points; boards and lines grow with it.
    `height` is the most inches that it may take: the layout gives way first, and then the type.
    """

    width: float | None = None
    theme: str = "light"
    font: str | os.PathLike[str] | None = None
    names: Sequence[str] = ("X", "O")
    words: Mapping[str, str] | None = None
    key: bool = True
    size: float | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        names = self.names
        widest = limits.FIGURE_INCHES
        for name, sound, cure in [
            ("width", _is_length(self.width, 0, widest), f"inches, up to {widest:,}"),
            ("height", _is_length(self.height, 0, widest), f"inches, up to {widest:,}"),
            ("size", _is_length(self.size, 1, 200), "points, over 1 and up to 200"),
            ("theme", self.theme in list(THEMES), '"light", "dark" or "grey"'),
            ("font", isinstance(self.font, str | os.PathLike | None), "a font's name or file"),
            ("names", are_names(names), '("P1", "P2")'),
            ("words", isinstance(self.words, Mapping | None), "a dict, as Style().words is"),
            ("key", isinstance(self.key, bool), "True or False"),
        ]:
            if not sound:
                raise TictacError(f"{name} cannot be {quote(getattr(self, name))}", f"give {cure}")
        for key, phrase in (self.words or {}).items():
            _check_phrase(key, phrase)
        object.__setattr__(self, "names", tuple(names))
        object.__setattr__(self, "words", Phrases(PHRASES | dict(self.words or {})))

    def __getstate__(self) -> dict[str, Any]:
        """With only the user's own phrases, so that a later release may reword the others."""
        own = {key: text for key, text in (self.words or {}).items() if text != PHRASES[key]}
        return vars(self) | {"words": own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may have phrases that are gone and, if it lacks `height`, outdated wording."""
        outdated = () if "height" in state else REWORDED.items()
        phrases = state["words"].items() - outdated
        state["words"] = {key: text for key, text in phrases if key in PHRASES}
        vars(self).update(vars(Style(**state)))

    def __repr__(self) -> str:
        usual = Style().__getstate__()
        given = {name: value for name, value in self.__getstate__().items() if value != usual[name]}
        return f"Style({', '.join(f'{name}={value!r}' for name, value in given.items())})"


def _is_length(value: Any, over: float, most: float) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return value is None or (is_number and over < value <= most)


def _check_phrase(key: str, phrase: object) -> None:
    if key not in PHRASES:
        keys = [name for name, text in PHRASES.items() if key in (text, ENGLISH(name))]
        near = keys or get_close_matches(str(key), PHRASES, 1)
        hint = f"did you mean {near[0]!r}? " if near else ""
        raise TictacError(f"no phrase has the key {quote(key)}", f"{hint}Style().words lists them")
    blanks = sorted({"X", "O", *PLACEHOLDER.findall(PHRASES[key])})
    if not isinstance(phrase, str) or not set(PLACEHOLDER.findall(phrase)) <= set(blanks):
        may = ", ".join(f"{{{blank}}}" for blank in blanks)
        raise TictacError(f"{key!r} cannot be {quote(phrase)}", f"give text, which may use {may}")


def as_style(style: object) -> Style:
    if style is None or isinstance(style, Style):
        return style or Style()
    raise TictacError(f"{quote(style)} is not a Style", "make one, as in Style(width=3.4)")


def words_of(style: Style) -> Phrasebook:
    return Phrasebook(style.words or PHRASES, (style.names[0], style.names[1]))
