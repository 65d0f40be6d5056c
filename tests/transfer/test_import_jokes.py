import json

import pytest

from jester.core.errors import UserError
from jester.jokes.models import Joke
from jester.transfer.html_text import plain_text
from tests.factories import command
from tests.transfer.conftest import workbook, zipped

pytestmark = pytest.mark.django_db(transaction=True)

ONE, TWO = "Q: Café, or tea; which?\nA: “Yes” 😀", "If x < y & y > z, laugh"
HTML_ONE = "<p>Q: Caf&eacute;, or\n tea; <i>which?</i><br>\nA: &ldquo;Yes&rdquo; 😀</p>"
HTML_TWO = "<p>If x &lt; y &amp; y &gt; z, laugh"
SAVED_AS = {
    "clean.csv": f'id,text\n1,"{ONE}"\n2,"{TWO}"\n',
    "titled.csv": f'\ufeffJokes\r\n\r\nN;JOKE TEXT;Joke ID\r\n3;"{ONE}";1\r\n;;\r\n4;{TWO};2\r\n',
    "one column.csv": f'joke\n"{ONE}"\n{TWO}\n',
    "no header.csv": f'"{ONE}"\n"{TWO}"\n',
    "kaggle.tsv": f'1:\t"{ONE}"\n2:\t{TWO}\n',
    "paragraphs.txt": f"\n{ONE}\r\n  \r\n\r\n{TWO}\n",
    "strings.json": json.dumps([ONE, TWO]),
    "objects.json": json.dumps({"jokes": [{"ID": 1, "Text": ONE}, {"id": 2, "joke": TWO}]}),
    "by id.json": json.dumps({"1": ONE, "2": TWO}),
    "lines.jsonl": json.dumps(dict(zip(["setup", "punchline"], ONE.split("\n"), strict=True)))
    + f"\n{json.dumps(TWO)}",
    "sheet.xlsx": workbook(S=[[ONE], [TWO]]),
    "headed.xlsx": workbook(S=[["Our jokes"], [], ["Text", "Id"], [ONE, 1], [TWO, 2]]),
    "jester_items.dat": f"1:\n{HTML_ONE}\n\n2:\n{HTML_TWO}\n\n",
    "pages.zip": zipped(
        {
            f"jokes/init{n}.html": f"<b>Menu</b><!--begin of joke -->{html}<!--end of joke -->Foot"
            for n, html in [(2, HTML_TWO), (1, HTML_ONE)]
        }
        | {"__MACOSX/jokes/._init1.html": b"\0\xff"}
    ),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_files_as_people_save_them_give_the_same_jokes_once(save, name):
    for _ in range(2):
        command("import_jokes", save(name, SAVED_AS[name]))
    assert list(Joke.objects.order_by("pk").values_list("source_id", "text")) == [
        ("1", ONE),
        ("2", TWO),
    ]


def test_in_jesters_sheet_an_empty_row_keeps_its_number(save):
    command("import_jokes", save("jokes.xlsx", workbook(S=[[], ["Two"], [], ["Four"]])))
    assert dict(Joke.objects.values_list("source_id", "text")) == {"2": "Two", "4": "Four"}


def test_topics_are_matched_whatever_their_case(save):
    command("import_jokes", save("j.csv", "text,category\nA,Puns\nB,PUNS\n"))
    assert {joke.topic.name for joke in Joke.objects.all()} == {"Puns"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("j.csv", f"id,text\n1,ok\n2,{'ha' * 2001}\n", r"4,000 characters: 1 \(row 3\)"),
        ("j.csv", "id,text\n1,one\n1,two\n", "same id"),
        ("j.csv", "id,text\n1,\n2,ok\n", "no text"),
        ("j.csv", "id,text\n1,Well, well\n", "more cells"),
        ("j.csv", 'id,text\n1,"Unclosed\n2,Next\n', "quote"),
        ("j.csv", "user,movie,rating\n1,2,3\n", "headed"),
        ("j.json", "[" * 100_000, "not valid JSON"),
        ("j.txt", "ha\n\n" * 10_001, "limit of 10,000"),
        ("j.txt", " \n", "no jokes"),
    ],
    ids=range(9),
)
def test_a_doubtful_file_is_refused(save, name, content, cause):
    with pytest.raises(UserError, match=cause):
        command("import_jokes", save(name, content))
    assert not Joke.objects.exists()


def test_markup_goes_and_line_breaks_stay():
    assert plain_text("a<script>alert(1)</script> <b>b</b>\nc") == "a b\nc"
    assert plain_text("<grin> R&D <a few> &amp; more") == "<grin> R&D <a few> & more"
