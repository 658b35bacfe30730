"""A real SPARQL server on the loopback address."""

import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def sparql_server(file):
    """Gives the address of an Oxigraph that serves a file."""
    oxigraph, store = Path(sysconfig.get_path("scripts"), "oxigraph"), file.with_name("db")
    subprocess.run([oxigraph, "load", "-l", store, "-f", file], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [oxigraph, "serve-read-only", "-l", store, "-b", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            assert any(b"Listening" in line for line in server.stderr)
            time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/query"
        finally:
            server.terminate()
