from functools import cached_property
from typing import Any

from django.contrib.messages.storage.base import BaseStorage
from django.contrib.messages.storage.cookie import CookieStorage
from django.core import signing


class Storage(CookieStorage):
    """Django's own, but it makes its signer only for a request that has messages."""

    def __init__(self, *arguments: Any) -> None:
        BaseStorage.__init__(self, *arguments)

    @cached_property
    def signer(self) -> signing.Signer:
        return signing.get_cookie_signer(salt=self.key_salt)
