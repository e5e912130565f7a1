"""Sharing the kernel with the user's cells: one thing runs at a time, and an interrupt stops it.

JupyterLab 4.4 to 4.6 send a widget's messages to a subshell. That is another thread, which runs
during a cell, and which no interrupt reaches. No version of ipykernel prevents this.

ipykernel also ignores an interrupt that comes between two messages, such as two slices of a search.
"""

import signal
from collections.abc import Callable
from threading import Event, current_thread, main_thread
from typing import Any

_IDLE_SECONDS = 0.25  # in which the main thread takes its turn, unless a cell is running
interrupts = 0  # so far. They are counted and not timed, since Windows' clock ticks too slowly.


def take_turn(kernel: Any, action: Callable[[], None]) -> None:
    """Run `action` on the thread that runs the cells, as soon as that is free."""
    kernel.io_loop.add_callback(_listen_while_idle)
    if current_thread() is main_thread():
        _run(action)
        return
    begun, ended = Event(), Event()

    def run() -> None:
        begun.set()
        try:
            _run(action)
        finally:
            ended.set()

    kernel.io_loop.add_callback(run)
    if kernel.eventloop:
        _wake_main_thread(kernel)
    # An `Output` widget captures what an observer prints only while the message is being handled.
    # But behind a running cell this does not wait, or the user's other widgets would wait too.
    if begun.wait(_IDLE_SECONDS):
        ended.wait()


def _wake_main_thread(kernel: Any) -> None:
    """After `%gui qt` or the like, it sleeps until a message comes for it. So send it one.

    ipykernel has no public way to do that. The answer to the message goes to nobody.
    """
    channel = kernel.shell_channel_thread
    socket = channel.manager.get_shell_channel_to_subshell_socket(None)
    message = kernel.session.serialize(kernel.session.msg("kernel_info_request"), ident=b"tictac")
    channel.io_loop.add_callback(socket.send_multipart, message)


def _run(action: Callable[[], None]) -> None:
    """Let an interrupt stop the action, as ipykernel does only for a message of its own."""
    before = signal.getsignal(signal.SIGINT)
    try:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            action()
        finally:
            signal.signal(signal.SIGINT, before)
    except KeyboardInterrupt:  # one that came while the answer was being sent
        note_interrupt()


def _listen_while_idle() -> None:
    """ipykernel sets this handler aside for each message, and then puts it back."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, note_interrupt)


def note_interrupt(*_: object) -> None:
    """So that it stops the work of every widget."""
    global interrupts
    interrupts += 1


def stop_if_interrupted(seen: int) -> None:
    if interrupts > seen:
        raise KeyboardInterrupt
