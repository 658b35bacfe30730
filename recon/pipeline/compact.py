"""`compact`: the same result, in a store that answers queries faster. `link` leaves this out, as it takes long."""

from recon.config import Settings
from recon.ledger.folder import StoreFolder
from recon.pipeline.amend import amending
from recon.pipeline.stages import Stages


def compact(settings: Settings, stages: Stages) -> int:
    """Returns the number of the run."""
    folder = StoreFolder(settings.store)
    folder.existing_ledger()
    with folder.writing("compact"), folder.reading() as last:
        run = last.run
        last.check_has_graphs()
        folder.check_room(sum(path.stat().st_size for path in last.graphs.iterdir()), "Compacting")
        stages.tell("Compacting the store", 0.1)
        generation = folder.new_generation()
        with amending(last, generation, {}) as graphs:
            graphs.compact()
        folder.ledger.commit({"result": generation.number})
    return int(run["number"])
