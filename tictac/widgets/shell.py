"""What the widgets share. An event makes a new state, or else is refused and changes nothing.

The browser sends each action as it happens, and decides nothing from the screen, which may be out
of date. So a user who does not wait for answers ends in the same state as one who does.

A view can say that work is `pending`. The browser then sends "more" whenever no event waits.

The browser numbers its messages, and each view says how many have been answered. If no view comes,
the browser sends them again. So a lost message or reply costs a wait, and none counts twice.

Events wait for a running cell: see `turns.py`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

import traitlets
from anywidget import AnyWidget

from tictac.drawing.boards import Panel
from tictac.drawing.canvas import PAGE, render
from tictac.drawing.fitting import Painter
from tictac.drawing.picture import Picture
from tictac.drawing.sheet import Sheet
from tictac.drawing.strips import paint_strip
from tictac.drawing.style import THEMES, Style
from tictac.rules.board import Board
from tictac.support.errors import TictacError
from tictac.support.progress import listener
from tictac.widgets import turns
from tictac.widgets.views import View, controls, source

State = TypeVar("State")


class Event(NamedTuple):
    id: str  # of the control
    value: Any
    fields: dict[str, str]  # the text typed in each field that no event has used yet


@contextmanager
def cured_by(cure: str) -> Iterator[None]:
    """Give any refusal a cure that speaks of the widget's controls."""
    try:
        yield
    except TictacError as error:
        raise TictacError(error.cause, cure) from None


def still(paint: Painter, style: Style | None = None, usual: float = PAGE) -> Picture:
    """A widget's picture, with a line that says that it is only a picture."""

    def with_sign(sheet: Sheet) -> None:
        paint(sheet)
        _, _, _, bottom = sheet.bounds()
        sign = sheet.say("still")
        sheet.paragraph(0, bottom, sheet.width, sign, sheet.small, colour=sheet.theme.muted)

    return render(with_sign, style, usual=usual)


class Widget(AnyWidget):
    """A widget with a still picture, for where no kernel runs."""

    _sheet = traitlets.Unicode(source("board.css")).tag(sync=True)
    _ipython_display_ = None  # that of ipywidgets 7 would be used in place of the bundle below

    def _still(self) -> Picture:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        image, size = self._still().bundle(["png"])  # which shows in a notebook that is not trusted
        # In Colab, anywidget's metadata says where to get the code that shows the widget.
        live, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return live | image | {"text/plain": repr(self)}, metadata | size | {"tictac": "widget"}

    def close(self) -> None:
        if getattr(self, "comm", None):
            self.layout.close()
            super().close()


class Position(traitlets.TraitType):  # type: ignore[type-arg]
    """The trait `board`. Its value is in the widget's state, and the widget tells its observers."""

    def get(self, obj: Any, cls: object = None) -> Any:
        return obj._state.board

    def set(self, obj: Any, value: object) -> None:
        obj._go_to(value)


class BoardWidget(Widget, Generic[State]):
    board: Any = Position(read_only=True, help="The position shown.")
    _esm = source("board.js", "widget.js") + "export default {render: renderBoard};"
    _view: Any = traitlets.Dict().tag(sync=True)
    _picture: Any = traitlets.Dict().tag(sync=True)  # apart, so that it is sent only if it changes

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._announced: Board = self.board  # the last position of which observers were told
        self._typed: dict[str, str] = {}
        self._error = ""
        self._interrupts_seen = turns.interrupts  # an earlier interrupt was not meant for this work
        self._answered: dict[str, int] = {}  # by sender, since a widget can be shown twice
        self._waiting: dict[tuple[str, int], dict[str, Any]] = {}  # by sender and number
        self._show()
        self.on_msg(self._on_message)

    def _next(self, state: State, event: Event) -> State:
        """The state after an event. It removes from `event.fields` the text that it uses up."""
        raise NotImplementedError

    def _describe(self) -> View:
        """The view of the present state. This computes nothing, and so cannot fail."""
        raise NotImplementedError

    def _enter(self, state: State) -> None:
        self._state = state

    def _more(self) -> None:
        """Do a slice of the work that is pending."""

    def _on_message(self, _: object, message: dict[str, Any], buffers: object) -> None:
        turns.take_turn(self.comm.kernel, partial(self._receive, message))

    def _receive(self, message: dict[str, Any]) -> None:
        """Answer each sender's messages in order, and each once."""
        sender, number = message["sender"], message["number"]
        answered = self._answered.get(sender, 0)
        if number > answered:
            self._waiting[sender, number] = message  # it may have overtaken one on another thread
        elif number == answered:  # its reply may have been lost
            self._show()
            self.send_state("_view")
        while due := self._waiting.pop((sender, self._answered.get(sender, 0) + 1), None):
            self._answered = self._answered | {sender: due["number"]}
            self._answer(Event(due["id"], due.get("value"), due["fields"]))

    def _answer(self, event: Event) -> None:
        """Observers come after the screen, so that a slow or faulty one cannot hold it up."""
        self._typed |= event.fields
        self._attempt(partial(self._handle, event))
        if self.board != self._announced:
            self._attempt(self._announce)

    def _handle(self, event: Event) -> None:
        if event.id == "more":
            self._more()
        elif event.id == "picture":  # the browser's is not the one that the view names
            self.send_state("_picture")
        else:
            self._act(event)

    def _announce(self) -> None:
        """Tell the observers of `board`, if it has changed."""
        old, self._announced = self._announced, self.board
        if old != self.board:
            change = traitlets.Bunch(
                name="board", old=old, new=self.board, owner=self, type="change"
            )
            self.notify_change(change)

    def _attempt(self, work: Callable[[], None]) -> None:
        """Whatever goes wrong is shown, as the browser would drop a traceback."""
        token = listener.set(self._reporter())
        try:
            work()
        except TictacError as error:
            self._error = f"{error}."
        except KeyboardInterrupt:
            turns.note_interrupt()
            self._interrupts_seen = turns.interrupts  # this widget has had it
            self._error = "Interrupted."
        except BaseException as error:  # from a user's goal, strategy or observer; even sys.exit()
            notes = [note for note in getattr(error, "__notes__", []) if note not in str(error)]
            self._error = " ".join([f"{type(error).__name__}: {error}", *notes])
        finally:
            listener.reset(token)
        self._show()

    def _act(self, event: Event) -> None:
        self._error = ""
        self._interrupts_seen = turns.interrupts
        unused = dict(self._typed)  # a copy, so that a refusal leaves all the text waiting
        self._enter(self._next(self._state, event._replace(fields=unused)))
        self._typed = unused

    def _show(self) -> None:
        view = self._describe()
        picture = view.pop("picture", {})
        parts = controls(view)
        for name, typed in self._typed.items():
            parts[name]["value"] = typed
        if self._error:
            parts["error"]["value"] = self._error
        elif self._typed:
            labels = " and ".join(parts[name]["label"] for name in sorted(self._typed))
            parts["waiting"]["value"] = f"The text in {labels} is waiting: press Enter in it."
        with self.hold_sync():
            if picture is not None:
                self._picture = picture and picture | {"id": str(hash(picture["src"]))}
            about = {"picture": self._picture.get("id"), "outdated": picture is None}
            self._view = view | about | {"answered": self._answered}

    def _reporter(self) -> Callable[[str, int, int | None], None]:
        due = monotonic() + 0.5

        def report(label: str, done: int, total: int | None) -> None:
            nonlocal due
            turns.stop_if_interrupted(self._interrupts_seen)
            if monotonic() > due:
                due = monotonic() + 0.2
                amount = f"{done / total:.0%}" if total else f"{done:,}" if done else ""
                self.send({"working": f"{label}… {amount}"})

        return report

    def _status(self) -> str:
        status = controls(self._view)["status"]
        return f"{status['label']} {status['value']}".strip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.board}: {self._status()}>"

    def _still(self) -> Picture:
        cells = {cell["name"]: cell for cell in self._view["cells"]}
        panel = Panel(
            self.board,
            lit=[name for name in cells if cells[name]["lit"]],
            notes={name: cells[name]["note"] for name in cells if cells[name]["note"]},
            fills={name: THEMES["light"].true_fill for name in cells if cells[name]["value"]},
        )
        return still(lambda sheet: paint_strip(sheet, [panel], 36, self._status()), usual=4.5)
