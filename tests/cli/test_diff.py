from pathlib import Path

import seedner


def test_diff_lists_each_kind_of_change_and_ignores_spelling(run):
    Path("new.csv").write_text("name,label\nnorvale,ORG\nKelmora,ORG\nTessaly,LOC\nZelofax,DRUG\n")
    run("learn docs --seeds new.csv --out new --method match")
    status, table, _ = run("diff model new")
    assert (status, table.splitlines()) == (
        0,
        [
            "name,change,old_label,new_label",
            "Kelmora,relabelled,LOC,ORG",
            "Tessaly,added,,LOC",
            "Nowhere,dropped,ORG,",
        ],
    )
    assert seedner.diff("model", seedner.load("model")) == []
    assert run("diff model new --out new/lexicon.csv")[0] == 1


def test_answer_lists_its_changes(run):
    Path("sheet.csv").write_text("name,answer\nTessaly,LOC\nKelmora,ORG\n")
    said = run("answer model sheet.csv")[1]
    assert "Added 1: Tessaly (LOC)" in said and "Relabelled 1: Kelmora (LOC to ORG)" in said


def test_update_writes_its_changes_but_never_over_an_input(run):
    assert run("update model docs --changes docs/a.txt")[0] == 1
    assert "Added 1: Tessaly (SHIP)" in run("update model --seed SHIP=Tessaly --changes changes.csv")[1]
    assert Path("changes.csv").read_text().splitlines()[1:] == ["Tessaly,added,,SHIP"]
