"""recon joins archival mentions of people into PiCo person reconstructions."""

from recon.errors import ConfirmationNeeded, InputError, InvalidResult, NotFound, ReconError, SettingsError, StoreError
lazy from recon.project import Project

__version__ = "0.2.0"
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
