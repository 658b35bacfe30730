"""recon joins archival mentions of people into PiCo person reconstructions."""

from typing import TYPE_CHECKING, Any

from recon.errors import ConfirmationNeeded, InputError, InvalidResult, NotFound, ReconError, SettingsError, StoreError

if TYPE_CHECKING:
    from recon.project import Project

__version__ = "0.1.0"
__all__ = [
    "ConfirmationNeeded",
    "InputError",
    "InvalidResult",
    "NotFound",
    "Project",
    "ReconError",
    "SettingsError",
    "StoreError",
]


def __getattr__(name: str) -> Any:
    """Imports `Project` on first use, since the modules below it import this one."""
    if name != "Project":
        raise AttributeError(name)
    from recon.project import Project

    return Project
