import logging
import re

from pythonjsonlogger.json import JsonFormatter

# Whoever has one of these addresses can use it.
SECRET_ADDRESS = re.compile(r"(/(?:accounts/reset|welcome|compare)/)[\w./%-]+")


class LogFormatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_ADDRESS.sub(r"\1(withheld)", super().format(record))
