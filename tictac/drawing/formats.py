"""The formats in which a notebook wants its figures: `InlineBackend.figure_formats`."""

from typing import Any

from matplotlib.figure import Figure

MIME_TYPES = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "jpeg": "image/jpeg",
    "pdf": "application/pdf",
}
_OTHER_NAMES = {"retina": "png", "png2x": "png", "jpg": "jpeg"}


def wanted_for(subclass: type[Figure]) -> list[str]:
    """The kinds of file in which this class of figure is to show itself.

    The inline backend would draw it again, in its own way. So this also registers formatters for
    the class that add nothing, since those outrank the backend's for `Figure`.
    """
    from IPython import get_ipython

    if (shell := get_ipython()) is None:
        return ["png"]
    printers = {
        k: shell.display_formatter.formatters[x].type_printers for k, x in MIME_TYPES.items()
    }
    for by_class in printers.values():
        by_class.setdefault(subclass, lambda _: None)
    return [kind for kind in printers if Figure in printers[kind]] or _configured(shell)


def _configured(shell: Any) -> list[str]:
    """Until pyplot is first used, there is no inline backend, and its setting only waits."""
    settings = shell.config.get("InlineBackend", {})
    given = settings.get("figure_format") or settings.get("figure_formats")
    names = given if isinstance(given, list | set | tuple) else [given]
    kinds = {_OTHER_NAMES.get(name, name) for name in names}
    return [kind for kind in MIME_TYPES if kind in kinds] or ["png"]
