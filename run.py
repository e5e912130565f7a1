"""Set tictac up in .venv, then do one job. Needs nothing but Python 3.11 or newer.

python run.py         run every notebook, render the figures, print the verdict
python run.py test    run the tests (further arguments go to pytest)
python run.py lab     open JupyterLab on the first notebook (further arguments go to Jupyter)
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "tictac-installed"
JOBS = {
    "reproduce": ["tictac", "reproduce"],
    "test": ["pytest"],
    "lab": ["jupyterlab", "--LabApp.default_url=/lab/tree/notebooks/01-hypothesis.ipynb"],
}


def fingerprint() -> str:
    """Changes whenever the environment would have to: new pins, another Python, a moved clone."""
    wanted = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    return hashlib.sha256(repr([wanted, sys.version, str(ROOT)]).encode()).hexdigest()


def set_up() -> None:
    """Build .venv afresh unless its stamp, which is written last, shows it whole and current."""
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == fingerprint():
        return
    print("Installing into .venv; this takes a few minutes, once.", flush=True)
    STAMP.unlink(missing_ok=True)
    # The base interpreter, because this script may be running from the .venv about to be cleared.
    base = getattr(sys, "_base_executable", sys.executable)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    online = "Check the connection to your package index"
    for command, cure in [
        ([base, "-m", "venv", "--clear", str(VENV)], "On Debian or Ubuntu, install python3-venv"),
        ([*pip, "-r", "requirements.txt"], online),
        ([*pip, "--no-deps", "--no-build-isolation", "-e", "."], "Check pyproject.toml"),
    ]:
        if subprocess.call(command, cwd=ROOT):
            sys.exit(f"Set-up failed; the cause is above. {cure}, then run this again.")
    STAMP.write_text(fingerprint())


def main() -> int:
    job, *extra = sys.argv[1:] or ["reproduce"]
    if job not in JOBS:
        print(__doc__)
        return 0 if job in ("-h", "--help") else 2
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tictac needs Python 3.11 or newer. Run this script with a newer python.")
    try:
        set_up()
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish the set-up.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the job to answer
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])  # for Lab's terminal
    command = [str(PYTHON), "-m", *JOBS[job], *extra]
    return subprocess.call(command, cwd=ROOT, env=os.environ | {"PATH": path})


if __name__ == "__main__":
    sys.exit(main())
