"""The failures that a user can mend. Each message names the cause and the mend."""


class ReconError(Exception):
    """The base of every error that recon reports without a traceback."""


class SettingsError(ReconError):
    """A setting, a profile or a name list is wrong."""


class InputError(ReconError):
    """A file or a query cannot be read."""


class StoreError(ReconError):
    """The store is missing, busy, or does not hold what was asked for."""


class NotFound(StoreError):
    """No person, observation or verdict goes by that name."""


class ConfirmationNeeded(ReconError):
    """A run would retire many URIs, and was not confirmed."""


class InvalidResult(ReconError):
    """A run broke the PiCo shapes, and was not published."""
