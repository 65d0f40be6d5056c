import gzip
import io

import polars as pl
import pytest

from jester.core.errors import TooLargeError, UserError
from jester.jokes.models import Joke, Source
from jester.ratings.models import Rater, Rating
from jester.transfer import importing
from jester.transfer.models import Import
from jester.transfer.reading import delimited
from tests.factories import command, ratings_by_text, run_jobs
from tests.transfer.conftest import workbook, zipped

pytestmark = pytest.mark.usefixtures("abc")

EXPECTED = [[("A", 0), ("C", -2.5)], [("B", 9.75)]]
CLEAN = "rater,joke,rating\n1,1,0\n1,3,-2.5\n2,2,9.75\n"
JESTER = [[2, 0, 99, -2.5], [], [1, "", 9.75, 99]]
SAVED_AS = {
    "clean.csv": CLEAN,
    "kaggle.csv": CLEAN.replace("rater,joke,rating", "userId,jokeId,Rating"),
    "bom and crlf.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "utf-16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas.csv": "Rater;Joke;Rating\n1;1;0\n1;3;-2,5\n2;2;9,75\n",
    "headless semicolons.csv": "1;1;0,0\n1;3;-2,5\n2;2;9,75\n",
    "reordered.csv": 'RATING,Note,Joke ID,User\n0,"é, 😀\nok",1,Zoë\n−2.5,,3,Zoë\n9.75,x,2,Bo\n',
    "titled.csv": "Our survey, spring\n\n" + CLEAN.replace("\n1,3", "\n\n,,\n1,3"),
    "padded.csv": CLEAN.replace(",", " , "),
    "floats.csv": ",rater,joke,rating\n0,1.0,1.0,0.0\n1,1.0,3.0,-2.5\n2,2.0,2.0,9.75\n",
    "repeated.csv": CLEAN + "2,2,9.75\n",
    "jester_ratings.dat": "1\t\t1\t\t0\n1\t\t3\t\t-2.5\n2\t\t2\t\t9.75\n",
    "ratings.dat": "1::1::0::978300760\n1::3::-2.5::978300761\n2::2::9.75::978300762\n",
    "u.data": "1\t1\t0\t978300760\n1\t3\t-2.5\t978300761\n2\t2\t9.75\t978300762\n",
    "one name.csv": "bo,2,9.75,978300760\n1,1,0,978300761\n1,3,-2.5,978300762\n",
    "spaces.dat": " 1  1   0\n 1  3  -2.5\n 2  2   9.75\n",
    "jester.csv": "2,0,99,-2.5\n\n1,,9.75,99\n",
    "jester.tsv": "2\t0\t\t-2.5\n1\t\t9.75\t\n",
    "jester.xlsx": workbook(Sheet1=JESTER, Empty=[]),
    "rows.xlsx": workbook(
        S=[[], ["Title"], ["joke", "user", "score"], [1, 1, 0], [3, 1, -2.5], [2, 2, 9.75]]
    ),
    "counted with ids.csv": "count,3,1,2\n2,-2.5,0,99\n1,99,99,9.75\n",
    "trailing.tsv": "1\t1\t0\t978300760\t\n1\t3\t-2.5\t978300760\t\n2\t2\t9.75\t978300760\t\n",
    "two headers.csv": "Who,Ratings,,\nuser,J1,J2,J3\nZoë,0,,\nZoe\u0308,,,-2.5\nbo,,9.75,\n",
    "survey.csv": "Timestamp,Age,Joke 1,Joke 2,Joke 3\n1/2/2026,9,0,,-2.5\n2/2/2026,8,N/A,9.75,\n",
    "by id.csv": "user,3,1,2\nann,-2.5,0,\nbo,,,9.75\n",
    "by text.csv": "Name,How funny? [A],B,c\nann,0,,-2.5\nann,,9.75,\n",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "columns.parquet": pl.read_csv(CLEAN.encode()).write_parquet(PARQUET := io.BytesIO())
    or PARQUET.getvalue(),
    "records.json": pl.read_csv(CLEAN.encode()).write_json(),
    "other headings.csv": CLEAN.replace("rater,joke,rating", "Customer-ID,wine_id,Wine-Rating"),
    "gaps.csv": CLEAN + "2,1,NA\n2,3,\n",
    "from R.txt": '"j1" "j2" "j3"\n"ann" 0 NA -2.5\n"bo" NA 9.75 NA\n',
    "a joke in each row.csv": "joke,user1,user2\n1,0,\n2,,9.75\n3,-2.5,\n",
    "qualtrics.csv": "Progress,ResponseId,Q1,Q2,Q3\n"
    "Progress,Response ID,Funny? - C,Funny? - A,Funny? - B\n"
    + ",".join(['"{""ImportId"":""x""}"'] * 5)
    + "\n100,R_a,-2.5,0,\n100,R_b,,,9.75\n",
    "packed.zip": zipped({"d/ratings.csv": CLEAN, "d/movies.csv": "x", "__MACOSX/ratings.csv": ""}),
}


def test_a_mistyped_count_does_not_pass_the_first_rater_off_as_a_header(save):
    command("import_ratings", save("m.csv", "x1,1.5,99,99\n2,0,99,-2.5\n1,99,9.75,99\n"))
    assert ratings_by_text() == sorted([*EXPECTED, [("A", 1.5)]])


@pytest.mark.parametrize("name", SAVED_AS)
def test_files_as_people_save_them_give_the_same_ratings(save, name):
    command("import_ratings", save(name, SAVED_AS[name]))
    assert ratings_by_text() == EXPECTED


STARS = "user,item,rating\n" + "".join(f"{n},1,{n % 5 + 1}\n" for n in range(20))
REFUSED = {
    "off the scale.csv": (CLEAN + "\n3,1,99\n3,2,-11\n", r"off the scale .*: 2 \(rows 6, 7\)"),
    "unknown.csv": (CLEAN + "3,4,1\n", r"unknown jokes: 1 \(row 5\)"),
    "conflict.csv": (CLEAN + "1,1,5\n", r"Conflicting duplicates.*: 2 \(rows 2, 5\)"),
    "words.csv": (CLEAN + "3,1,funny\n3,2,NaN\n3,3\n", r"not numbers: 1 \(row 5\)"),
    "bare decimal comma.csv": (CLEAN + "3,1,2,5\n", r"more cells .*row 5"),
    "bad first row.csv": (
        "2,#REF!,99,-2.5\n1,99,9.5,99\n1,1.5,99,99\n",
        r"row 1\), such as '#REF!'",
    ),
    "bad first triple.csv": ("ann,1,funny\nbo,2,1.5\n", "not numbers"),
    "cases.csv": ("user,joke,rating\nAnn,1,2\nann,2,3\n", "--case ignore"),
    "nameless.csv": (CLEAN + ",1,2\n", "no rater"),
    "stars.csv": (STARS, "--scale 1 5"),
    "few stars.csv": ("user,J1,J2\nann,1,-1\nbo,4,5\n", "--scale 1 5"),
    "numbered by pandas.csv": ("0,1,2,3\n2,0,99,-2.5\n1,99,9.75,99\n", "--header"),
    "rater or count.csv": ("2,1,2.25\n2,2,-3\n2,3,4\n", "a rater, or a count"),
    "unknown rating heading.csv": ("user,joke,mirth\n1,1,2.5\n", "no rating column"),
    "notes.docx": ("x", "Word file"),
    "unknown headings.csv": ("who,what,how\n1,1,2.5\n", "--columns"),
    "two ratings.csv": ("user,joke,rating,score\n1,1,2,3\n", "more than one rating column"),
    "bare matrix.csv": ("1.5,2.5,-3\n-4,5.5,6\n", "--layout"),
    "survey with 99.csv": ("user,1,2\na,99,1\n", "off the scale"),
    "latin.csv": ((CLEAN + "Zoë,1,1\n").encode("cp1252"), "--encoding"),
    "two sheets.xlsx": (workbook(One=JESTER, Two=JESTER), "--part"),
    "empty.csv": ("", "is empty"),
    "header only.csv": ("rater,joke,rating\n", "no ratings"),
    "broken.xlsx": ("not a workbook", "damaged"),
    "broken.zip": (zipped({"r.csv": CLEAN})[:-30], "damaged"),
    "quote.csv": (CLEAN + '"3,1,2\n4,1,2\n', "quote in row 5"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_doubtful_file_is_refused_with_the_cause_and_nothing_is_stored(save, name):
    content, cause = REFUSED[name]
    with pytest.raises(UserError, match=cause):
        command(
            "import_ratings", save("good.csv", "rater,joke,rating\n9,1,-1\n"), save(name, content)
        )
    assert not Rater.objects.exists()


def test_the_options_settle_it(save):
    bad_rows = save("bad.csv", CLEAN + "3,4,1\n3,1,50\n4,1,1\n4,1,2\n")
    assert command("import_ratings", bad_rows, "--skip-bad-rows").count("Skipped") == 3
    assert ratings_by_text() == EXPECTED
    command("import_ratings", save("stars.csv", STARS), "--scale", 1, 5)
    assert set(Rating.objects.filter(joke__text="A").values_list("value", flat=True)) == {
        *range(-1000, 1001, 500)
    }
    command("import_ratings", save("cases.csv", REFUSED["cases.csv"][0]), "--case", "ignore")
    assert [("A", 2), ("B", 3)] in ratings_by_text()
    odd = save("odd.csv", "é;what;x;who\n1,25;2;;Zoë\n".encode("cp1252"))
    command("import_ratings", odd, "--columns", "rating,joke,-,rater", "--encoding", "cp1252")
    assert [("B", 1.25)] in ratings_by_text()


def test_row_numbers_and_quotes_survive_reading_in_blocks(save, monkeypatch):
    monkeypatch.setattr("jester.transfer.reading.files.READ_SIZE", 1000)
    monkeypatch.setattr(delimited, "READ_SIZE", 1000)
    rows = "".join(f'{n},1,-2,"two\nlines"\n\n' for n in range(3000))
    with pytest.raises(UserError, match=r"unknown jokes: 1 \(row 6002\)"):
        command("import_ratings", save("long.csv", f"rater,joke,rating,note\n{rows}1,9,1,\n"))


def test_running_it_again_adds_nothing_however_the_file_is_saved(save):
    for name in ("clean.csv", "clean.csv", "decimal commas.csv", "rows.xlsx"):
        said = command("import_ratings", save(name, SAVED_AS[name]))
    assert "adds nothing" in said
    assert ratings_by_text() == EXPECTED


def test_rater_1_of_two_files_is_two_people(save):
    command("import_ratings", save("a.csv", "1,1,-1\n"), save("b.csv", "1,1,-2\n"))
    assert ratings_by_text() == [[("A", -2)], [("A", -1)]]


def test_joke_ids_belong_to_a_jokes_file_and_ambiguity_is_named(save):
    command("import_jokes", save("other.txt", "X\n\nY"))
    ratings = save("r.csv", "1,1,-1\n")
    with pytest.raises(UserError, match=r"abc.csv.*other.txt.*--jokes"):
        command("import_ratings", ratings)
    command("import_ratings", ratings, "--jokes", "other.txt")
    ours = Joke.objects.get(text="Ours").pk
    command("import_ratings", save("s.csv", f"1,{ours},-2\n"), "--jokes", "site")
    assert ratings_by_text() == [[("Ours", -2)], [("X", -1)]]


def test_one_mistyped_id_does_not_send_a_file_to_other_jokes(save):
    command("import_jokes", save("more.txt", "V\n\nW\n\nX\n\nY\n\nZ"))
    ratings = save("r.csv", CLEAN + "2,4,1\n")
    with pytest.raises(UserError, match="more than one jokes file"):
        command("import_ratings", ratings, "--skip-bad-rows")
    with pytest.raises(UserError, match=r"unknown jokes: 1 \(row 5\)"):
        command("import_ratings", ratings, "--jokes", "abc.csv")


def test_the_description_is_shown_and_a_header_can_be_stated(save):
    said = command("import_ratings", save("m.csv", "1,2,3\n0,,-2.5\n,9.75,\n"), "--header", 1)
    assert ratings_by_text() == EXPECTED
    assert "The header is row 1." in said
    assert "Left out: Timestamp, Age." in command(
        "import_ratings", save("s.csv", SAVED_AS["survey.csv"].replace("9.75", "1"))
    )


def test_staff_correct_what_a_file_holds_and_its_columns_without_uploading_again(save, curator):
    with save("r.csv", CLEAN.replace("rater,joke,rating", "who,what,how")).open("rb") as file:
        page = curator.post("/admin/transfer/import/add/", {"file": file, "holds": "jokes"}).url
    for fields in ({"holds": "ratings"}, {"holds": "ratings", "role": ["rater", "joke", "rating"]}):
        run_jobs("imports")
        text = curator.get(page).text
        assert "is unclear" in text
        assert "--columns" not in text
        curator.post(page, {"do": "preview", **fields})
    run_jobs("imports")
    curator.post(page, {"do": "store", **fields})
    run_jobs("imports")
    assert ratings_by_text() == EXPECTED


def test_an_import_that_dies_shows_nothing_and_is_cleared_away(save, monkeypatch):
    monkeypatch.setattr(importing, "_sample", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        command("import_ratings", save("clean.csv", CLEAN))
    assert (Rating.objects.count(), ratings_by_text()) == (3, [])
    assert '"ratings": 0' in command("status", "--json")
    run_jobs()
    assert not Rating.objects.exists()


def test_a_zip_bomb_is_refused(save):
    with pytest.raises(TooLargeError, match="unpacks to"):
        command("import_ratings", save("bomb.zip", zipped({"r.csv": b"0" * 30_000_000})))


def test_staff_preview_import_and_undo(save, curator):
    with save("bad.csv", CLEAN + "3,4,1\n").open("rb") as file:
        page = curator.post("/admin/transfer/import/add/", {"file": file, "holds": "ratings"}).url

    def press(url, **fields):
        curator.post(url, fields)
        run_jobs("imports")
        return curator.get(page).text

    run_jobs("imports")
    assert "unknown jokes: 1 (row 5)" in curator.get(page).text
    assert "3 ratings by 2 raters" in press(page, do="preview", skip_bad_rows="on")
    assert not Rater.objects.exists()
    press(page, do="store")
    assert ratings_by_text() == EXPECTED
    assert not Import.objects.filter(upload__isnull=False).exists()

    ratings, jokes = (
        f"/admin/jokes/source/{each.pk}/change/" for each in Source.objects.order_by("-pk")
    )
    press(ratings, do="undo")
    assert not Rater.objects.exists()
    command("import_ratings", save("one.csv", "1,1,-1\n"))
    press(jokes, do="undo")
    assert set(Joke.objects.values_list("text", "status")) == {("Ours", "live"), ("A", "retired")}
    assert "now restored: 1" in command("import_jokes", save("abc.csv", "id,text\n1,A\n2,B\n3,C\n"))
    assert Joke.objects.live().count() == 4
