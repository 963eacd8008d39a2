from pathlib import Path


def test_patterns_need_no_seeds(run):
    status, said, _ = run("learn docs --pattern TOWN=Kel[a-z]+ --out towns --method match")
    assert status == 0 and "Kept" not in said
    assert "look weak" not in Path("towns/report.html").read_text("utf-8")
    assert "Kelmora\tB-TOWN" in run("tag towns docs --to conll")[1]


def test_preview_shows_the_matches_of_a_rule(run):
    status, said, _ = run("preview model in@ENTITY")
    assert status == 0 and "1  Kelmora (LOC): " in said
