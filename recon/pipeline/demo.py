"""`demo`: a project with a simulated archive."""

from pathlib import Path

from recon.config import SETTINGS_FILE
from recon.errors import InputError
from recon.simulate import write_town

_SETTINGS = '# A simulated town, written by `recon demo`.\nsources = ["observations.nt.gz"]\n'


def write_demo(folder: Path, size: int, seed: int) -> None:
    settings = folder / SETTINGS_FILE
    is_a_demo = settings.is_file() and settings.read_bytes() == _SETTINGS.encode()
    if folder.exists() and any(folder.iterdir()) and not is_a_demo:
        raise InputError(f"{folder} is not empty, and the demo overwrites nothing. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    settings.write_text(_SETTINGS, "utf-8")
    write_town(folder, size, seed)
