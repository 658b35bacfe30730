"""The floor: Oxigraph alone bulk-loads a gzipped N-Triples file into a named graph on disk, and compacts it."""

import gzip
import json
import sys
import tempfile
import time

from pyoxigraph import NamedNode, RdfFormat, Store

with tempfile.TemporaryDirectory(dir=".") as folder, gzip.open(sys.argv[1]) as triples:
    started = time.perf_counter()
    store = Store(folder)
    store.bulk_load(triples, RdfFormat.N_TRIPLES, to_graph=NamedNode("urn:floor"))
    store.optimize()
    print(json.dumps({"seconds": time.perf_counter() - started}))
    del store
