"""recon joins archival mentions of people into PiCo person reconstructions."""

from recon.errors import ReconError

__version__ = "0.1.0"
