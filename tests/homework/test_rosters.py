import pytest

from hmmlab.homework.errors import HomeworkError
from hmmlab.homework.roster import Student, read_roster

CLEAN = "id,name\n007,Ayşe Yıldız\n0420,李明\nس۱۲,سارا\n"
STUDENTS = [("007", "Ayşe Yıldız"), ("0420", "李明"), ("س۱۲", "سارا")]


def read(tmp_path, content, **options):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(student.id, student.name) for student in read_roster(path, **options)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "Signals, autumn term;;\n\n" + CLEAN.replace(",", ";") + ";\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("name\n", "name\n---,:--\n") + "========\n",
        CLEAN.replace("id,name", " Student ID , Full Name ").replace("007,", " 007 , "),
    ],
)
def test_as_spreadsheets_save_them(tmp_path, content):
    assert read(tmp_path, content) == STUDENTS


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Иван", "utf-8"), ("سارا", "utf-8"), ("Nabe ✅", "utf-8-sig"), ("Søren Ågård", "cp1252")],
)
def test_one_short_name_is_not_misread(tmp_path, name, encoding):
    assert read(tmp_path, f"id,name\n7,{name}\n".encode(encoding)) == [("7", name)]


def test_canvas_gradebook(tmp_path):
    text = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (81)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Lee, Bo",311,0042,blee,A,9.00
"Student, Test",999,,8f3e,A,
"""
    assert read(tmp_path, text) == [("311", "Lee, Bo")]
    assert read(tmp_path, text, id_column="SIS User ID") == [("0042", "Lee, Bo")]


def test_moodle_export_whose_id_numbers_are_empty(tmp_path):
    text = "First name,Last name,ID number,Email address\nBo,Lee,,bo@example.org\n"
    assert read(tmp_path, text) == [("bo@example.org", "Bo Lee")]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("id\na\nb\nA\n", "line 4: duplicate id 'A', already on line 2"),
        ("id,name\n1,Ann\n,Bo\n", "line 3 has no id"),
        ("id,name\n1,Lee, Bo\n", "line 2 has 3 entries"),
        ('id,name\n1,"Lee\n2,Bo\n', "quotes"),
        ("id\n1.23457E+11\n", "rounded"),
        ("who\nAnn\n", "--id-column"),
        ("id,name\n", "no students"),
        ("id\n" + "x" * 300, "at most 200"),
        ("id\n" + "\n".join(map(str, range(5001))), "more than 5000"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_cause(tmp_path, content, complaint):
    with pytest.raises(HomeworkError, match=complaint):
        read(tmp_path, content)


def test_ids_become_distinct_harmless_folder_names():
    ids = ["..", "a/b", "a%2Fb", "a\\b", "C:", "CON", "nul.txt", "a.", "-rf", "öz", "007"]
    folders = [Student(text).folder for text in ids]
    assert folders == [
        *("%2E%2E", "a%2Fb", "a%252Fb", "a%5Cb", "C%3A", "%43ON", "%6Eul.txt", "a%2E", "%2Drf"),
        *("öz", "007"),
    ]
