import pytest

from rules.dice import Die, RulesError
from rules.dice.faces import check_symbol, parse_die, parse_faces


def read(text):
    return " ".join(
        ":".join([f"d{face.sides}=" * bool(face.sides) + str(face), *face.tags]) for face in parse_faces(text)
    )


@pytest.mark.parametrize(
    ("text", "faces"),
    [
        ("3,3, 5 7", "3 3 5 7"),
        ("[3] + (4) + 1", "3 4 1"),
        ("D6 = 3 d10=0 4", "d6=3 d10=0 4"),
        ("2d6: 3 3, 2d10: 5 7", "d6=3 d6=3 d10=5 d10=7"),
        ("d8=8+3,d6=4", "d8=8 d8=3 d6=4"),
        ("d6=3+d8=4", "d6=3 d8=4"),
        ("00 7", "d100=0 7"),
        ("d%=40", "d100=40"),
        ("10:red,7,d6=6:red:logo", "10:red 7 d6=6:red:logo"),
        ("+ + - 0", "plus plus minus 0"),
        ("++-0", "plus plus minus blank"),
        ("1,−1,0,+1", "1 minus 0 1"),
        ("1,-1,+,4", "1 minus 4"),
        ("dF=+ dF=0 dF=-1 d6=3", "d6=plus d6=blank d6=minus d6=3"),
        ("4dF: 1 0 - -", "d6=plus d6=blank d6=minus d6=minus"),
        ("d8=Skull", "d8=skull"),
    ],
)
def test_faces_as_people_type_them(text, faces):
    assert read(text) == faces


@pytest.mark.parametrize("text", ["", "3 4.5", "d7=3", "dF=2", "1000", "3 -4", "d6=:red", "1 " * 101])
def test_what_is_no_face_is_refused(text):
    with pytest.raises(RulesError):
        parse_faces(text)


def test_one_die_names_its_shape():
    assert parse_die("d10=0:red") == (Die(10, 10), ("red",))
    assert parse_die("dF=-") == (Die(6, -1, "minus"), ())
    for text in ("3", "d6=7", "d100=45", "d8=plus", "d6=1 d6=2"):
        with pytest.raises(RulesError):
            parse_die(text)


def test_a_symbols_name_can_be_typed_as_a_face():
    assert read(check_symbol(" Double  Hit ")) == "double-hit"
    for name in ("", "3", "d6", "vs", "a/b", "x" * 17):
        with pytest.raises(RulesError):
            check_symbol(name)
