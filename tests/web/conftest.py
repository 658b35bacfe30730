import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
from fastapi.testclient import TestClient

from recon.config import ServerOptions
from recon.web.app import create_app
from recon.web.site import Site


@pytest.fixture
def site():
    """Serves a project within this process, and returns a client."""
    with ExitStack() as stack:

        def start(project, **options):
            served = stack.enter_context(Site(project.settings, ServerOptions(**{"who": "owner"} | options), print))
            client = TestClient(create_app(served), "http://127.0.0.1:8000", follow_redirects=False)
            return stack.enter_context(client)

        yield start


@pytest.fixture
def server():
    """Runs `recon serve` in a process of its own. The client that it returns has that `process`."""

    @contextmanager
    def running(project, options):
        command = [sys.executable, "-m", "recon", "serve", "--port", "0", "--who", "owner", *options]
        with subprocess.Popen(command, cwd=project.folder, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = next(found for line in process.stderr if (found := re.search(r"Serving (\S+)/", line)))[1]
                with httpx2.Client(base_url=address, timeout=60, trust_env=False) as client:
                    client.process, client.address = process, address
                    yield client
            finally:
                process.terminate()

    with ExitStack() as stack:
        yield lambda project, *options: stack.enter_context(running(project, options))
