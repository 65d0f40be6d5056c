"""Throwaway PostgreSQL and Redis servers on free ports."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.harness.waiting import free_port, wait_for


def new_database(server_url):
    name = f"site_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


class Postgres:
    @staticmethod
    def programs():
        on_path = [Path(found) for found in [shutil.which("pg_ctl")] if found]
        found = [*Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), *on_path]
        return found[0].parent if found else None

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="jester-postgres-")), free_port()
        self.url = f"postgres://jester@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=jester", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def _run(self, program, *arguments, check=True):
        command = [self.programs() / program, "--pgdata", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1"
        self._run("pg_ctl", "start", "--log", self.folder / "log", "--options", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)


class Redis:
    @staticmethod
    def program():
        return shutil.which("redis-server")

    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()
        return self

    def start(self):
        command = [self.program(), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        with suppress(redis.ConnectionError), redis.from_url(self.url) as link:
            return link.ping()

    def flush(self):
        with redis.from_url(self.url) as link:
            link.flushall()

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __exit__(self, *_):
        self.stop()
