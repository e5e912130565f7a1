"""Loading Numba, compiling and its cache."""

import os
import subprocess
import sys

import pytest
from samples import posix_only


def test_quick_questions_never_load_numba():
    code = "import sys, tictac as t\n"
    code += "for s in (3, 3, 3), (4, 4, 3), (5, 5, 4):\n"
    code += "  t.can_force(t.Board(*s), 'O', t.Outcome.X_WINS)\n"
    assert subprocess.call([sys.executable, "-c", code + "sys.exit('numba' in sys.modules)"]) == 0


ASK = "from tictac import *\nask = lambda: can_force(Board(3, 7), 'O', Outcome.X_WINS)\n"


def in_a_new_process(code, cache):
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    done = subprocess.run(
        [sys.executable, "-c", ASK + code], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.slow
@posix_only("timers and a limit on the size of files")
def test_ctrl_c_while_numba_loads_and_a_full_disk_cost_only_a_compile(tmp_path):
    interrupted = """
import resource, signal
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
signal.signal(signal.SIGALRM, signal.default_int_handler)
for attempt in range(40):  # an interrupt every 50 ms, through the import and into the compile
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        ask()
        break
    except KeyboardInterrupt:
        pass
signal.setitimer(signal.ITIMER_REAL, 0)
print(attempt > 3, ask())
"""
    assert in_a_new_process(interrupted, tmp_path) == ["True", "True"]
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.slow
def test_a_damaged_cache_costs_only_a_compile_which_says_so_and_is_emptied(tmp_path):
    damaged = """
from numba.core.caching import FunctionCache
from tictac.engine.search import kernel
from tictac.support import progress
open(FunctionCache(kernel.run)._cache_file._index_path, "w").close()
said = set()
progress.listener.set(lambda label, done, total: said.add(label))
print(ask(), "Compiling" in said)
"""
    assert in_a_new_process(damaged, tmp_path) == ["True", "True"]
    (index,) = tmp_path.rglob("*.nbi")
    assert index.stat().st_size > 0 and b".nbc" not in index.read_bytes()


@pytest.mark.slow
def test_with_numba_switched_off_the_answer_is_only_slower(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    code = """
from tictac.engine.search import searcher
print(searcher.search(Board(3, 5), ~Outcome.X_WINS, 10**6, 10**8), searcher._searchers[0].nodes)
"""
    x_escapes, nodes = in_a_new_process(code, tmp_path)
    assert x_escapes == "False" and int(nodes) > 1000


def test_ctrl_c_in_a_command_does_not_wait_for_the_compiler():
    code = """
import signal, threading
from tictac.commands import cli
from tictac.engine.search import compiled
compiled._compile = lambda: signal.raise_signal(signal.SIGINT) or threading.Event().wait()
exit(cli.main())
"""
    command = [sys.executable, "-c", code, "verdict", "--rows", "5", "--cols", "5"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert done.returncode == 130 and done.stderr.startswith("tictac: interrupted")
