"""The process that answers served queries: a line of JSON in, a file and a line of JSON out."""

import errno
import json
import resource
import signal
import sys
from pathlib import Path
from typing import Any

from recon.errors import InputError
from recon.graph.query import Dataset, answer, gives_triples, preview, refuse_service
from recon.graph.store import Graphs, opened
from recon.pipeline.query import write_answer

_GRACE_SECONDS = 2


def _answer(graphs: Graphs, job: dict[str, Any]) -> dict[str, Any]:
    """The job has the extension that the client takes `for_tables` and `for_triples`, or the `rows` of a preview."""
    refuse_service(job["query"])
    default, named = job.get("default", []), job.get("named", [])
    found = answer(graphs.store, job["query"], Dataset(default, named) if default or named else None)
    with Path(job["output"]).open("r+b") as output:
        if "rows" in job:
            output.write(json.dumps(preview(found, job["rows"])).encode())
            return {"extension": "json"}
        if not (extension := job["for_triples" if gives_triples(found) else "for_tables"]):
            return {"status": 406, "error": "No format in the Accept header can hold this kind of answer."}
        write_answer(found, output, extension)
    return {"extension": extension}


def main(folder: str, seconds: str, most_bytes: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(most_bytes), int(most_bytes)))
    with opened(Path(folder)) as graphs:
        print("{}", flush=True)
        for line in sys.stdin:
            # The alarm ends this process even if the server was killed and cannot.
            signal.setitimer(signal.ITIMER_REAL, float(seconds) + _GRACE_SECONDS)
            try:
                reply = _answer(graphs, json.loads(line))
            except (InputError, RuntimeError) as error:
                reply = {"status": 400, "error": str(error)}
            except OSError as error:
                is_large = error.errno == errno.EFBIG
                reply = {
                    "status": 507,
                    "error": "The answer is over the memory limit." if is_large else "The answer could not be written.",
                }
            signal.setitimer(signal.ITIMER_REAL, 0)
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
