import json

import pytest

from jester.core.errors import UserError
from jester.jokes.models import Joke
from jester.transfer.reading.html_text import plain_text
from tests.factories import command
from tests.harness.api import ApiVisitor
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
    "fortunes": f"{ONE}\n%\n{TWO}\n%\n",
    "lines.ndjson": "\n".join(json.dumps({"joke": text}) for text in (ONE, TWO)),
    "blank ids.csv": f'id,text\n,"{ONE}"\n,"{TWO}"\n',
    "coloured.csv": f'Joke No,Text\n1,"\x1b[1;32m{ONE}\x1b[0m"\n2,"{TWO}"\n',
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


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Question,Answer\nWhy?,So.\n", []),
        ("title,body,score\nWhy?,So.,3\n", []),
        ("joke,answer\nWhy?,So.\n", []),
        ("Frage,Antwort\nWhy?,So.\n", ["--columns", "setup,punchline"]),
        ("7;Why?;So.\n", ["--columns=-,setup,punchline"]),
        ('Witz\n"Why?\nSo."\n', ["--header", 1]),
    ],
)
def test_both_halves_of_a_joke_are_kept(save, content, options):
    command("import_jokes", save("j.csv", content), *options)
    assert Joke.objects.get().text == "Why?\nSo."


def test_speech_marks_and_angle_brackets_are_text(save):
    texts = ['"Hm," he said. "Who?"', 'It is 6" long.', "No <body> loves <html> now."]
    command(
        "import_jokes", save("j.tsv", "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    )
    assert [joke.text for joke in Joke.objects.order_by("pk")] == texts


def test_a_twin_is_reported_and_served_once(save):
    assert "(row 3)" in command("import_jokes", save("j.txt", "A\nB\nA"), "--split", "lines")
    assert Joke.objects.live().count() == 2


def test_an_adult_joke_is_shown_nowhere(save, client):
    entries = [
        {"joke": f"Mild {n}", "safe": True, "lang": "en", "author": "Anon"} for n in range(4)
    ]
    entries += [{"joke": "Rude 1", "safe": False}, {"joke": "Rude 2", "flags": {"nsfw": True}}]
    assert "Marked adult: 2" in command("import_jokes", save("j.json", json.dumps(entries)))
    assert Joke.objects.values_list("language", "credit").earliest("pk") == ("en", "Anon")
    command("train")
    rude, visitor = Joke.objects.get(text="Rude 1").pk, ApiVisitor.through(client)
    client.cookies["jester_visitor"] = visitor.token
    seen = [
        visitor.call("GET", "recommendations"),
        *(visitor.rate(9) for _ in range(4)),
        visitor.next,
    ]
    seen += [
        client.post("/rate/", {"joke": rude, "value": value}, follow=True).text for value in (9, 8)
    ]
    paths = [
        "/jokes/",
        f"/jokes/{rude}/",
        f"/jokes/{rude}/report/",
        f"/jokes/{rude - 1}/",
        "/history/",
        "/taste/",
        "/data/download/",
    ]
    assert "Rude" not in repr(seen + [client.get(path).text for path in paths])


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
        ("j.csv", 'id,text\n1,"Unclosed\n2,Next\n', "quote in row 2"),
        ("j.csv", "user,movie,rating\n1,2,3\n", "headed"),
        ("j.csv", "user,joke,rating\n1,2,3\n", "file of ratings"),
        ("j.csv", "Chiste\nUno, dos y tres.\nCuatro y cinco.\n", "header or a joke"),
        ("j.csv", "Why so?,Because.\nWhy not?,No.\n", "--columns"),
        ("j.txt", "One joke.\nOr two?\n", "--split"),
        ("j.yaml", "- A joke", "YAML"),
        ("j.json", '["\\u200b"]', "no text"),
        ("j.json", "[" * 100_000, "not valid JSON"),
        ("j.txt", "ha\n\n" * 10_001, "limit of 10,000"),
        ("j.txt", " \n", "is empty"),
    ],
    ids=range(15),
)
def test_a_doubtful_file_is_refused(save, name, content, cause):
    with pytest.raises(UserError, match=cause):
        command("import_jokes", save(name, content))
    assert not Joke.objects.exists()


def test_markup_goes_and_line_breaks_stay():
    assert plain_text("a<script>alert(1)</script> <b>b</b>\nc") == "a b\nc"
    assert plain_text("<grin> R&D <a few> &amp; more") == "<grin> R&D <a few> & more"
