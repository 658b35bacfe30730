"""Who does a command's work: this process, or a cluster."""

import re
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec

from recon.config import Settings
from recon.errors import SettingsError
from recon.ledger.folder import StoreFolder
from recon.spread.crew import Crew, OneByOne
lazy from recon.loaders.remote.requests import HOST
lazy from recon.spread.dask_crew import dask_crew


def crew_at(scheduler: str | None, settings: Settings) -> AbstractContextManager[Crew]:
    """For the one who holds the store."""
    if scheduler is None:
        return nullcontext(OneByOne(settings.threads, settings.memory))
    if not re.fullmatch(rf"((tcp|tls|ucx|wss?)://)?{HOST}:\d{{1,5}}", scheduler):
        raise SettingsError(f"{scheduler} is no address of a Dask scheduler. Those look like tcp://head:8786.")
    if not find_spec("distributed"):
        raise SettingsError("--scheduler needs Dask. In recon's folder, run: pip install '.[dask]'")
    return dask_crew(scheduler, StoreFolder(settings.store).scratch)
