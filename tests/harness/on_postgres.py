"""Run a command with TEST_DATABASE_URL set to a throwaway PostgreSQL server."""

import os
import subprocess
import sys

from tests.harness.services import Postgres

if __name__ == "__main__":
    with Postgres() as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": server.url}))
