"""Hashing a password takes a core for a good part of a second, which visitors must not wait for."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.contrib.auth.hashers import PBKDF2PasswordHasher


def _lower_priority() -> None:
    if sys.platform == "linux":  # elsewhere a priority is the whole process's
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


HASHING = ThreadPoolExecutor(1, "hashing", _lower_priority)


class LowPriorityHasher(PBKDF2PasswordHasher):
    """Django's own hashes, one at a time."""

    def encode(self, *arguments: Any, **options: Any) -> str:
        return HASHING.submit(super().encode, *arguments, **options).result()
