"""Set tictac up in .venv, then do one job. Needs nothing but Python 3.11 or newer.

python run.py         render the figures, run the notebooks, print the verdict
python run.py test    run the tests (further arguments go to pytest)
python run.py lab     open JupyterLab on the first notebook (further arguments go to Jupyter)
"""

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Being there, it shows that the environment is ours. Its lines are the installs that finished.
STAMP = VENV / "tictac-installed"
JOBS = {
    "reproduce": ["tictac", "reproduce"],
    "test": ["pytest"],
    "lab": [
        "jupyterlab",
        "--LabApp.default_url=/lab/tree/notebooks/01-hypothesis.ipynb",
        "--ContentsManager.pre_save_hook=tictac.commands.stills.before_save",
        "--MappingKernelManager.transport_encryption=auto",  # or each kernel warns of plain TCP
    ],
}


def fits() -> bool:
    """Was .venv made here, by this version of Python? If so it can be updated in place."""
    config = VENV / "pyvenv.cfg"
    made = config.read_text(encoding="utf-8") if config.exists() else ""
    version = "version = {}.{}.".format(*sys.version_info)
    return PYTHON.exists() and version in made and f" {VENV}\n" in made and any(VENV.glob("*/pip*"))


def installed(pattern: str) -> list[Path]:
    """What .venv has by that name in its folder of packages, on Windows or elsewhere."""
    folders = "Lib/site-packages", "lib/*/site-packages"
    return [path for folder in folders for path in VENV.glob(f"{folder}/{pattern}")]


def added() -> list[str]:
    """The packages in .venv that are not ours, as far as the pins can tell."""
    pins = (ROOT / "requirements.txt").read_text(encoding="utf-8")
    ours = {"pip", "setuptools", "tictac", *re.findall(r"(?m)^[\w.-]+", pins)}
    found = {path.name.split("-")[0] for path in installed("*.dist-info")}
    return sorted(name for name in found if re.sub("[_.]", "-", name.lower()) not in ours)


def create() -> None:
    if VENV.is_symlink() or VENV.resolve() != VENV:
        sys.exit(".venv is a link, so it is left alone. Move it away, then run this again.")
    if packages := added():
        sys.exit(
            f".venv must be made anew, and has packages of yours: {' '.join(packages)}. "
            "Move or delete it, run this again, and then install them again."
        )
    # The base interpreter, because this script may be running from the .venv about to be cleared.
    base = getattr(sys, "_base_executable", sys.executable)
    try:
        failed = subprocess.call([base, "-m", "venv", "--clear", str(VENV)])
    finally:
        VENV.mkdir(exist_ok=True)
        STAMP.write_text("")
    if failed:
        sys.exit("Set-up failed. On Debian or Ubuntu, install python3-venv, then run this again.")


def point_to_clone() -> None:
    """Make the path by which .venv finds tictac a relative one.

    pip stores the whole path in UTF-8, and Python before 3.13 reads it in the system's encoding.
    On Windows those differ, so an accent in a folder's name would hide the package.
    """
    for path in installed("*tictac.pth"):
        relative = f"{os.path.relpath(ROOT, path.parent)}\n".encode()
        if path.read_bytes() != relative:
            path.write_bytes(relative)


def set_up(target: str) -> None:
    """Install `target`, which is "." or ".[test]", unless that is done and current."""
    if VENV.exists() and not STAMP.exists() and (VENV.is_file() or any(VENV.iterdir())):
        sys.exit(
            ".venv was not made by this script, so it is left alone. Move it away and run this "
            "again, or use it as it is: pip install -e . and then tictac reproduce."
        )
    if not (STAMP.exists() and fits()):
        create()
    point_to_clone()  # the user may have run pip since
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    version = hashlib.sha256(wanted).hexdigest()
    if f"{version} {target}" in STAMP.read_text():  # ".[test]" includes "."
        return
    print("Installing into .venv; this takes a few minutes, once.", flush=True)
    STAMP.write_text("")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call(
        [*pip, "--only-binary=:all:", "-c", "requirements.txt", "-e", target], cwd=ROOT
    ):
        print(
            "The pinned versions did not install. Trying the ranges in pyproject.toml.", flush=True
        )
        if subprocess.call([*pip, "--prefer-binary", "-e", target], cwd=ROOT):
            sys.exit(
                "Set-up failed; the cause is above. Either the package index cannot be reached, or "
                "it has no build for this system and Python. Mend that, then run this again."
            )
        print(
            "Installed without the pins, so pictures may differ from the stored ones.", flush=True
        )
    point_to_clone()
    STAMP.write_text(f"{version} {target}")


def main() -> int:
    job, *extra = sys.argv[1:] or ["reproduce"]
    if job not in JOBS:
        print(__doc__)
        return 0 if job in ("-h", "--help") else 2
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tictac needs Python 3.11 or newer. Run this script with a newer python.")
    try:
        set_up(".[test]" if job == "test" else ".")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish the set-up.")
    os.chdir(ROOT)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"  # for Lab
    command = [str(PYTHON), "-m", *JOBS[job], *extra]
    if os.name == "posix":
        os.execv(PYTHON, command)  # so that every signal reaches the job
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the job to answer
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
