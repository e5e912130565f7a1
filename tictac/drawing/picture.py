"""A matplotlib figure that saves to the same bytes every time, whatever the user's settings."""

import gzip
import io
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path as File
from threading import RLock
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.cbook import file_requires_unicode
from matplotlib.figure import Figure

from tictac.drawing import formats
from tictac.drawing.phrases import TO_LATEX
from tictac.drawing.sheet import Box
from tictac.support import files, limits
from tictac.support.errors import LimitError, TictacError

Bundle = tuple[dict[str, Any], dict[str, Any]]
SETTINGS_LOCK = RLock()  # matplotlib's settings are global
_UNDATED = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}


@contextmanager
def our_settings() -> Iterator[None]:
    """Our settings, whatever the user's are, except for an SVG's text and for running TeX."""
    with SETTINGS_LOCK:
        theirs: Any = dict(mpl.rcParams.find_all(r"^svg\.fonttype|^pgf\."))
        with matplotlib.style.context(
            ["default", File(__file__).with_name("tictac.mplstyle"), theirs]
        ):
            yield


class Picture(Figure):
    """A Figure that pyplot does not know of, so it is never left open or shown twice."""

    regions: dict[Any, Box]  # where its boards are, as fractions of its width and height

    def savefig(self, fname: Any, **options: Any) -> None:
        """As matplotlib's, but undated, with fonts embedded, and written whole or not at all."""
        if hasattr(fname, "get_pagecount"):  # PdfPages embeds fonts later, by the user's settings
            with SETTINGS_LOCK:
                return super().savefig(fname, **options)
        path = None if hasattr(fname, "write") else files.as_path(fname)
        if path and not (path.suffix or options.get("format") or path.is_dir()):
            path = File(f"{path}.png")
        kind = options["format"] = (
            options.get("format") or (path and path.suffix[1:]) or "png"
        ).lower()
        if kind not in self.canvas.get_supported_filetypes():
            raise TictacError(f"cannot save a figure as {kind!r}", "use .png, .svg or .pdf")
        if kind == "pdf" and (side := max(self.get_size_inches())) > limits.PDF_INCHES:
            raise LimitError(
                f"this figure is {side:.0f} inches long, and a PDF's limit is {limits.PDF_INCHES}",
                "save it as SVG or PNG, or draw less",
            )
        width = self.get_figwidth()
        options.setdefault("dpi", self._at_most(300 if width < 4 else 200 if width < 10 else 150))
        if kind == "svgz":
            options["format"] = "svg"
        if undated := _UNDATED.get(options["format"]):
            options["metadata"] = undated | (options.get("metadata") or {})
        is_tex = "pgf" in (kind, options.get("backend"))
        with our_settings(), self._escaped_for_tex() if is_tex else nullcontext():
            super().savefig(draft := io.BytesIO(), **options)
        data: Any = draft.getvalue()
        if kind in ("eps", "ps"):  # matplotlib has no option to leave their date out
            data = re.sub(rb"%%CreationDate: .*\n", b"", data, count=1)
        elif kind == "svgz":
            data = gzip.compress(data, mtime=0)
        with files.replacing(path) if path else nullcontext(fname) as file:
            file.write(data.decode() if file_requires_unicode(file) else data)

    @contextmanager
    def _escaped_for_tex(self) -> Iterator[None]:
        """matplotlib hands text to TeX as it is, where a hole's # or a user's & would be code."""
        texts = {x: x.get_text() for ax in self.axes for x in ax.texts if not x.get_parse_math()}
        try:
            for label, text in texts.items():
                label.set_text(text.translate(TO_LATEX))
            yield
        finally:
            for label, text in texts.items():
                label.set_text(text)

    def show(self, warn: bool = True) -> None:
        """In a notebook, below the cell. Elsewhere pyplot adopts it, and gives it a window."""
        from IPython import get_ipython
        from IPython.display import display

        if hasattr(get_ipython(), "kernel"):
            display(self)
            return
        from matplotlib import pyplot

        number = self.canvas.manager.num if self.canvas.manager else None
        has_window = number in pyplot.get_fignums() and pyplot.figure(number) is self
        if not has_window:
            pyplot.figure(FigureClass=lambda **_: self)  # type: ignore[arg-type]
        pyplot.show()  # which, in a script, waits until the window is closed

    def as_bytes(self, kind: str, **options: Any) -> bytes:
        self.savefig(file := io.BytesIO(), format=kind, **options)
        return file.getvalue()

    def _at_most(self, dpi: float) -> float:
        """Fewer dots per inch if the image would be too large for a viewer to open."""
        width, height = self.get_size_inches()
        return float(min(dpi, 30_000 / max(width, height), (4e7 / width / height) ** 0.5))

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        """In the formats that the notebook wants for its figures."""
        return self.bundle(formats.wanted_for(type(self)))

    def bundle(self, kinds: Iterable[str]) -> Bundle:
        """The data and the metadata of an output, for these kinds of file."""
        data, metadata = {}, {}
        for kind in kinds:
            mime, file = formats.MIME_TYPES[kind], self.as_bytes(kind, dpi=self._at_most(160))
            data[mime] = (file if kind == "svg" else b64encode(file)).decode()
            if kind in ("png", "jpeg"):
                metadata[mime] = {"width": self.screen_width}
        return data, metadata

    @property
    def screen_width(self) -> int:
        """In CSS pixels, at 110 to the inch."""
        return round(self.get_figwidth() * 110)
