import shutil
from pathlib import Path

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_chromium(playwright):
    """The system's own, or else the one that `playwright install chromium` fetches."""
    found = [
        *map(shutil.which, ["chromium", "chromium-browser"]),
        playwright.chromium.executable_path,
    ]
    return next((path for path in found if path and Path(path).exists()), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
