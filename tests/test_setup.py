"""run.py never clears what is the user's. `.ci/run` makes the real installation."""

import os
import shutil
import subprocess
import sys
import venv
from runpy import run_path

import pytest
from samples import ROOT


def run_in(clone):
    for name in "run.py", "requirements.txt", "pyproject.toml":
        shutil.copy(ROOT / name, clone)
    done = subprocess.run([sys.executable, clone / "run.py"], capture_output=True, text=True)
    assert done.returncode == 1
    return done.stderr


def test_an_outdated_environment_with_added_packages_is_kept_and_they_are_named(tmp_path):
    for name in "seaborn-1.0", "Jupyter_Core-5.0":
        (tmp_path / f".venv/lib/python3/site-packages/{name}.dist-info").mkdir(parents=True)
    (tmp_path / ".venv/tictac-installed").touch()
    before = set((tmp_path / ".venv").rglob("*"))
    assert "packages of yours: seaborn. Move or delete it" in run_in(tmp_path)
    assert set((tmp_path / ".venv").rglob("*")) == before


@pytest.mark.parametrize(("link", "stamped"), [(False, False), (True, False), (True, True)])
def test_an_environment_of_the_users_is_left_alone(tmp_path, link, stamped):
    (folder := tmp_path / ("elsewhere" if link else ".venv")).mkdir()
    (mine := folder / ("tictac-installed" if stamped else "work.txt")).write_text("mine")
    if link and os.name == "nt":  # a symbolic link would need an administrator
        subprocess.call(["cmd", "/c", "mklink", "/J", tmp_path / ".venv", folder])
        if not (tmp_path / ".venv" / mine.name).exists():
            pytest.skip("this system makes no links")
    elif link:
        (tmp_path / ".venv").symlink_to(folder)
    assert "left alone" in run_in(tmp_path)
    assert list(folder.iterdir()) == [mine] and mine.read_text() == "mine"


def test_the_package_is_found_in_a_folder_with_an_accent_whatever_the_encoding(tmp_path):
    (clone := tmp_path / "Zoë Á" / "tictac").mkdir(parents=True)
    (clone / "found.py").touch()
    script = run_path(shutil.copy(ROOT / "run.py", clone))
    venv.create(script["VENV"])
    (packages,) = script["VENV"].rglob("site-packages")
    (packages / "_tictac.pth").write_bytes(str(clone).encode())  # as pip leaves it
    script["point_to_clone"]()
    not_utf8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [script["PYTHON"], "-c", "import found"]
    assert subprocess.call(command, env=os.environ | not_utf8) == 0
