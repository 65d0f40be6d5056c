"""Throwaway PostgreSQL and Redis servers on free ports."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import redis
import trustme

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


@contextmanager
def _listening(command, port, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options) as process:
        try:
            wait_for(
                lambda: any(
                    each.laddr.port == port
                    for each in psutil.Process(process.pid).net_connections()
                )
            )
            yield
        finally:
            process.kill()


@contextmanager
def pgbouncer(postgres):
    """The address of a pooler in transaction mode, with fewer connections than a site opens."""
    port, settings = free_port(), postgres.folder / "pgbouncer.ini"
    settings.write_text(f"""
[databases]
postgres = host=127.0.0.1 port={postgres.port} user=jester
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
""")
    with _listening(["pgbouncer", "--quiet", settings], port, user=postgres.user):
        yield f"postgres://jester@127.0.0.1:{port}/postgres"


@contextmanager
def tls_redis(folder):
    """Its certificate is signed by the ca.pem that this leaves in the folder."""
    authority, port, identity = trustme.CA(), free_port(), folder / "redis.pem"
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(identity)
    command = [
        Redis.program(),
        "--port",
        0,
        "--bind",
        "127.0.0.1",
        "--save",
        "",
        "--tls-port",
        port,
    ]
    command += ["--tls-cert-file", identity, "--tls-key-file", identity, "--tls-auth-clients", "no"]
    with _listening(command, port):
        yield f"rediss://127.0.0.1:{port}/0"
