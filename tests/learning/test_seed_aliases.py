import pytest

import seedner
from seedner import Document, Seed


def canonical(model, text):
    return {entity.text: entity.canonical for entity in model.tag(text)}


@pytest.mark.parametrize("column", [None, {"name": "FOOD", "synonyms": "FOOD"}])
def test_a_table_s_synonyms_stand_for_its_name_unless_two_rows_share_one(tmp_path, column):
    (tmp_path / "seeds.csv").write_text(
        "name,label,synonyms\nchickpea,FOOD,garbanzo | pulse\nlentil,FOOD,dal;pulse\n"
    )
    seeds = seedner.read_seeds(tmp_path / "seeds.csv", column=column)
    seedner.learn(["Garbanzo soup"], seeds, method="match").save(tmp_path / "model")
    model = seedner.answer(tmp_path / "model", {"dal": "FOOD", "rice": "FOOD"})
    expected = {"garbanzo": "chickpea", "Dal": "lentil", "pulse": None, "lentil": None}
    assert canonical(model, "garbanzo, Dal, pulse, lentil") == expected


def test_seeds_with_one_id_are_named_by_the_first_until_the_user_parts_them(tmp_path):
    seeds = [Seed("nivolumab", "DRUG", "D1"), Seed("Opdivo", "DRUG", "D1"), Seed("Acme", "FIRM", "D1")]
    model = seedner.learn(["text"], seeds, method="match")
    [tagged] = model.tag_documents(["Opdivo by Acme"])
    assert [span.get("canonical") for span in tagged.to_record()["spans"]] == ["nivolumab", None]
    assert Document.from_record(tagged.to_record()).spans[0].canonical == "nivolumab"
    model.save(tmp_path)
    sheet = tmp_path / "lexicon.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"D1,nivolumab", b"D1,"))
    assert canonical(seedner.update(tmp_path, ["more"]), "Opdivo") == {"Opdivo": None}
