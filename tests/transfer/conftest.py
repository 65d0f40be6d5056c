import io
import zipfile

import pytest
import xlsxwriter

from jester.jokes.models import Joke
from tests.factories import command


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def abc(transactional_db, save):
    """Jokes A, B and C, imported with the ids 1, 2 and 3, after one of the site's own."""
    Joke.objects.create(text="Ours")
    command("import_jokes", save("abc.csv", "id,text\n1,A\n2,B\n3,C\n"))
