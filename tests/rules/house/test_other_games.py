"""Popular mechanics that no shipped game has, each written with the manual's words alone."""

import pytest

AT_TARGET = 'outcomes = { failure = "below target", success = "target or more" }'
GAMES = {
    "roll-and-keep": f"""
        dice = "any d10"
        score = "highest keep"
        explode = "10"
        target = 20
        numbers = {{ keep = 3 }}
        {AT_TARGET}""",
    "fudge": f"""
        dice = "4d6"
        target = 0
        worth = {{ "1 to 2" = -1, "3 to 4" = 0, "5 to 6" = 1 }}
        {AT_TARGET}""",
    "botch": """
        dice = "any d10"
        score = "count of target or more - count of 1s"
        target = 6
        outcomes = { failure = "0 or less", success = "1 or more" }
        special = { botch = "count of 1s is 1 or more and count of target or more is 0" }""",
    "degrees": """
        dice = "d20"
        score = "total + modifier"
        target = 15
        [outcomes]
        failure = "below target"
        success = "target to target + 9"
        critical = "target + 10 or more"
        [special]
        critical = "success and natural is 20"
        success = "failure and natural is 20" """,
    "boons": f"""
        dice = "d20"
        score = "total in main + highest in boons - highest in banes"
        target = 10
        {AT_TARGET}
        extra.boons = {{ dice = "any d6", colour = "white" }}
        extra.banes = {{ dice = "any d6", colour = "black" }}""",
    "wild-die": f"""
        dice = "any d6"
        explode = "6 in wild"
        target = 10
        {AT_TARGET}
        special = {{ mishap = "count of 1s in wild is 1" }}
        extra.wild = {{ dice = "d6", colour = "red" }}""",
    "feat-die": f"""
        dice = "any d6"
        target = 14
        {AT_TARGET}
        worth = {{ "11 in feat" = 0 }}
        extra.feat = {{ dice = "d12" }}""",
    "up-and-down": f"""
        dice = "d10"
        score = "total + modifier"
        add = "10"
        subtract = "1"
        target = 14
        {AT_TARGET}""",
    "rounded-up": """
        dice = "d100"
        target = 52
        [outcomes]
        special = "up to target / 5 rounded up"
        success = "above target / 5 rounded up up to target"
        failure = "otherwise"
        [special]
        lucky = "success and units of score is 7 and not doubles" """,
    "widest": """
        dice = "any d6"
        score = "width"
        outcomes = { failure = "0", basic = "2", critical = "3 or more" }""",
    "poker": """
        dice = "5d6"
        [special]
        "full house" = "width is 3 and sets is 2"
        straight = "different is 5 and highest - lowest is 4" """,
    "evens": """
        dice = "any"
        score = "lesser of count of even and 2"
        special = { odd = "total is odd" }""",
    "steps": """
        dice = "2 of d6 to d12"
        special = { critical = "doubles and height is 6 or more" }""",
}


@pytest.mark.parametrize(
    ("game", "throw", "score", "outcome"),
    [
        ("roll-and-keep", "10+4,3,7,8,2", 29, "success"),
        ("roll-and-keep", "--set keep=1 10+4,3,7,8,2", 14, "failure"),
        ("fudge", "1,2,4,6", -1, "failure"),
        ("botch", "1,3,4", -1, "botch"),
        ("botch", "1,1,7", -1, "failure"),
        ("degrees", "--modifier -6 20", 14, "success"),
        ("degrees", "20", 20, "critical"),
        ("boons", "8,3:white,2:white", 11, "success"),
        ("boons", "12,3:black", 9, "failure"),
        ("wild-die", "6,3,6+2", 17, "success"),
        ("wild-die", "6,3,1", 10, "mishap"),
        ("wild-die", "1:red,6", 7, "mishap"),
        ("feat-die", "6,3,8", 17, "success"),
        ("feat-die", "11", 0, "failure"),
        ("up-and-down", "10+10", 20, "success"),
        ("up-and-down", "--modifier 12 1,7", 6, "failure"),
        ("rounded-up", "11", 11, "special"),
        ("rounded-up", "37", 37, "lucky"),
        ("rounded-up", "--target 80 77", 77, "success"),
        ("widest", "2,2,3", 2, "basic"),
        ("poker", "2,2,3,3,3", 13, "full house"),
        ("poker", "6,2,3,4,5", 20, "straight"),
        ("evens", "2,4,18,3", 2, "odd"),
        ("steps", "7,7", 14, "critical"),
    ],
)
def test_a_throw(dicetray, tmp_path, game, throw, score, outcome):
    (path := tmp_path / "ours.toml").write_text(GAMES[game])
    result = dicetray("resolve", "--json", "--system", path, *throw.split())
    assert [(record["score"], record["outcome"]) for record in result.records] == [(score, outcome)], result.err


@pytest.mark.parametrize(
    ("game", "pool", "outcome", "chance"),
    [
        ("roll-and-keep", "2d10 keep 1", "success", 1 - 0.99**2),
        ("fudge", "4d6", "success", 50 / 81),
        ("botch", "2d10", "botch", 9 / 100),
        ("boons", "d20+d6 banes 1", "success", 45 / 120),
        ("wild-die", "1d6", "success", 1 / 12),
        ("feat-die", "1d6", "success", 11 / 72),
        ("up-and-down", "d10+15", "failure", 8 / 100),
        ("poker", "5d6", "full house", 300 / 6**5),
        ("poker", "5d6", "straight", 240 / 6**5),
    ],
)
def test_odds(dicetray, tmp_path, game, pool, outcome, chance):
    (path := tmp_path / "ours.toml").write_text(GAMES[game])
    [record] = dicetray("odds", "--json", "--system", path, pool).records
    assert record["outcomes"][outcome] == pytest.approx(chance, abs=1e-9)
