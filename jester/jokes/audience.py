"""Which jokes a visitor has asked for."""

from typing import Any, NamedTuple

from django.conf.locale import LANG_INFO

UNSTATED = "und"


class Audience(NamedTuple):
    adult: bool = False
    languages: tuple[str, ...] = ()  # none stands for all

    def takes(self, adult: bool, language: str) -> bool:
        is_understood = not self.languages or main_language(language) in self.languages
        return is_understood and (self.adult or not adult)


ANYONE = Audience()


def main_language(code: str) -> str:
    """pt, for pt-BR."""
    return code.lower().replace("_", "-").partition("-")[0] or UNSTATED


def language_name(code: str) -> str:
    names: dict[str, Any] = {**LANG_INFO, UNSTATED: {"name_local": "Not stated"}}
    return str(names.get(code, {}).get("name_local", code))
