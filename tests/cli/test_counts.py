from dataclasses import replace
from pathlib import Path

import seedner
from seedner.model.lexicon import Entry


def with_learned_names():
    model = seedner.load("model")
    learned = [Entry("Tessaly", "LOC", 0.5, 1), Entry("Memo", "ORG", 0.5, 1)]
    replace(model, lexicon=[*model.lexicon, *learned]).save("model")


def test_counts_and_the_matrix_give_a_score_a_check_and_an_example(run):
    with_learned_names()
    assert run("tag model docs/b.html --to counts")[1].splitlines() == [
        "name,label,count,document,written_as,name_id,file,score,checked,example",
        "Norvale,ORG,1,docs/b.html,Norvale,N1,docs/b.html,1.0,yes,[Norvale]",
        "Tessaly,LOC,1,docs/b.html,Tessaly,,docs/b.html,0.5,no,[Tessaly]",
    ]
    for _ in range(2):  # The second run must not read the first one's table.
        run("tag model docs --to matrix --out docs/matrix.csv")
    assert Path("docs/matrix.csv").read_text("utf-8-sig").splitlines()[:3] == [
        "name,label,total,name_id,score,checked,example,docs/a.txt,docs/b.html",
        "Norvale,ORG,2,N1,1.0,yes,Memo [Norvale] opened a café in Kelmora.,1,1",
        "Kelmora,LOC,1,,1.0,yes,Memo Norvale opened a café in [Kelmora].,1,0",
    ]


def test_questions_keep_to_one_label(run):
    with_learned_names()
    asked = run("questions model --label loc")[1]
    assert "\nTessaly," in asked and "\nMemo," not in asked
    assert run("questions model --label SHIP")[0] == 1
