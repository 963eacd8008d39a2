from pathlib import Path

import pytest

from seedner import Seed, read_seeds
from seedner.errors import InputError
from seedner.formats.source import Source
from seedner.formats.tables import read_tables

DRUGS, FIRMS = ["NA", "null", "NO", "007"], ["Merck & Co., Inc.", "Café Norvalé"]
SEEDS = [Seed(name, "DRUG") for name in DRUGS] + [Seed(name, "ORG") for name in FIRMS]
LONG = 'name,label\nNA,DRUG\nnull,DRUG\nNO,DRUG\n007,DRUG\n"Merck & Co., Inc.",ORG\nCafé Norvalé,ORG\n'
WIDE = 'DRUG,ORG\nNA,"Merck & Co., Inc."\nnull,Café Norvalé\nNO,\n007\n'
YAML = "DRUG:\n  - NA\n  - null\n  - NO\n  - 007\nORG:\n  - Merck & Co., Inc.\n  - Café Norvalé\n"


def separated(table, separator):
    return table.replace(", Inc", "\0").replace(",", separator).replace("\0", ", Inc")


WAYS = {
    "as it is": lambda table: table,
    "semicolons": lambda table: separated(table, ";").replace('"', ""),
    "tabs": lambda table: separated(table, "\t").replace('"', ""),
    "declared separator": lambda table: "sep=|\n" + separated(table, "|"),
    "stray spaces": lambda table: separated(table, " , ").replace("\n", " \n"),
    "a title": lambda table: "Names for the project,\n,\n" + table.replace("\n", "\n\n"),
    "a title alone": lambda table: "Seeds\n" + table,
    "a dated title": lambda table: "Exported,2024-01-31\n" + table,
    "empty rows and columns": lambda table: "".join(f",{line},,\n,,\n" for line in table.splitlines()),
    "header case": lambda table: table.replace("name,label", "NAME,Label"),
    "old line ends": lambda table: table.replace("\n", "\r"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
def test_a_table_however_it_is_saved(put, table, way, encoding):
    table = WAYS[way](table)
    assert read_seeds(put("seeds.CSV", table.replace("\n", "\r\n"), encoding)) == SEEDS


@pytest.mark.parametrize("table", [LONG, WIDE], ids=["long", "wide"])
def test_a_table_in_windows_1252(put, table):
    assert read_seeds(put("seeds.csv", table, "cp1252")) == SEEDS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("seeds.yaml", YAML),
        (
            "seeds.yml",
            "---\nDRUG: [NA, null]\nDRUG: [NO, 007] # again\nORG: ['Merck & Co., Inc.', Café Norvalé]\n",
        ),
        ("seeds.txt", YAML),
        ("seeds.yaml", f"- {{label: DRUG, names: {DRUGS}}}\n- {{label: ORG, examples: {FIRMS}}}"),
        ("seeds.yaml", "seeds:\n" + "".join(f"- {{name: '{s.name}', label: {s.label}}}\n" for s in SEEDS)),
        ("seeds.txt", separated(LONG, "\t")),
        (
            "seeds.json",
            '{"DRUG": "NA", "DRUG": ["null", "NO", "007"], "ORG": ["Merck & Co., Inc.", "Café Norvalé"]}',
        ),
        ("seeds.jsonl", "".join(f'{{"Name": "{seed.name}", "label": "{seed.label}"}}\n' for seed in SEEDS)),
        (
            "seeds.xlsx",
            {
                "Read me": [["Hello"]],
                "S": [["Title"], [], ["Name", "Label"], *([s.name, s.label] for s in SEEDS)],
            },
        ),
        (
            "seeds.xlsx",
            {"S": [["DRUG", "ORG", "Notes"], *zip(DRUGS, [*FIRMS, None, None], "aaaa", strict=True)]},
        ),
    ],
)
def test_other_formats(put, name, content):
    assert read_seeds(put(name, content, "utf-16")) == SEEDS


def test_a_folder_of_lists(put):
    put("lists/DRUG.txt", "# mine\r\n" + "\r\n\r\n".join(DRUGS), "utf-8-sig")
    put("lists/ORG.txt", " \n".join(FIRMS), "cp1252")
    put("lists/README.md", "Not a label")
    notes = []
    assert read_seeds("lists", note=notes.append) == SEEDS
    assert "README.md" in notes[-1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "Merck & Co., Inc.\nCafé Norvalé"),
        ("list.csv", '"Merck & Co., Inc."\nCafé Norvalé'),
        ("list.csv", "Merck & Co., Inc.\nCafé Norvalé"),
        ("list.csv", "Our list\n\nName\nMerck & Co., Inc.\nCafé Norvalé"),
        ("list.csv", 'CompanyName\n"Merck & Co., Inc."\nCafé Norvalé'),
        ("list.csv", 'Supplier report\n""\n"Merck & Co., Inc."\nCafé Norvalé'),
        ("list.txt", "Firms to follow:\nMerck & Co., Inc.\nCafé Norvalé"),
        ("list.txt", "```text\nMerck & Co., Inc.\n\nCafé Norvalé\n```"),
        ("list.csv", '1,"Merck & Co., Inc.",2024-01-31\n2,Café Norvalé,2024-02-01'),
        ("list.csv", '"Merck & Co., Inc.",Remarks\nCafé Norvalé,checked'),
        ("list.txt", "Orgs\nMerck & Co., Inc.\nCafé Norvalé"),
        ("list.csv", 'name,type\n"Merck & Co., Inc.",public\nCafé Norvalé,private'),
        ("list.json", '["Merck & Co., Inc.", "Café Norvalé"]'),
        ("list.jsonl", "".join(f'{{"name": "{name}", "start": 1891, "end": 2009}}\n' for name in FIRMS)),
        ("list.yaml", "- Merck & Co., Inc.\n- Café Norvalé"),
        ("list.xlsx", {"S": [[None, name] for name in FIRMS]}),
    ],
)
def test_a_bare_list_with_its_label(put, name, content):
    assert read_seeds(put(name, content), label="ORG") == SEEDS[4:]


def test_a_first_name_that_stands_apart_is_kept_with_a_note(put):
    notes = []
    seeds = read_seeds(put("list.csv", "Tessaly Bank\n\nNorvale\nOndaluz"), label="X", note=notes.append)
    assert ([seed.name for seed in seeds], len(notes)) == (["Tessaly Bank", "Norvale", "Ondaluz"], 1)


def test_a_column_without_a_header_is_chosen_by_its_number(put):
    path = put("list.csv", 'MRK,"Merck & Co., Inc.",drugs\nNOR,Café Norvalé,food')
    assert read_seeds(path, label="ORG", column="2") == SEEDS[4:]
    for column, message in [(None, "header or number"), ("4", "no column 4")]:
        with pytest.raises(InputError, match=message):
            read_seeds(path, label="ORG", column=column)


def test_a_word_like_term_far_down_a_list_is_one_of_its_names(put):
    names = ["Lease", "Rent", "Deposit", "Notice", "Term", "Tenant"]
    assert [seed.name for seed in read_seeds(put("list.csv", "\n".join(names)), label="X")] == names


def test_a_table_of_one_label(put):
    assert read_seeds(put("s.csv", 'ORG\n"Merck & Co., Inc."\nCafé Norvalé')) == SEEDS[4:]


def test_chosen_columns_of_a_wider_table_with_ids(put):
    rows = [
        ["Type", "Number", "CompanyName", "Drug"],
        ["BLA", 125745, "Norvale", "zelofax\u00a0"],
        ["NDA", 7, None, 42],
    ]
    put("letters.xlsx", {"S": rows})
    assert read_seeds("letters.xlsx", column={"company name": "ORG", "Drug": "DRUG"}, id_column="number") == [
        Seed("Norvale", "ORG", "125745"),
        Seed("zelofax", "DRUG", "125745"),
        Seed("42", "DRUG", "7"),
    ]
    with pytest.raises(InputError, match="--label"):
        read_seeds("letters.xlsx", column="Drug")
    with pytest.raises(InputError, match="no column 'Firm'; line 1 has Type, Number"):
        read_seeds("letters.xlsx", column="Firm", label="ORG")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.csv", "ID,Term,Type\n007,Norvale,ORG"),
        ("s.yaml", "ORG:\n  - {name: Norvale, id: 007}"),
        ("s.jsonl", '{"label": "ORG", "pattern": "Norvale", "id": "007"}'),
    ],
)
def test_ids(put, name, content):
    assert read_seeds(put(name, content)) == [Seed("Norvale", "ORG", "007")]


def test_spacy_patterns(put):
    patterns = (
        '{"label": "A", "pattern": [{"lower": "land"}, {"LOWER": "\'s"}, {"ORTH": "end"}]}\n'
        '{"label": "A", "pattern": [{"LOWER": {"IN": ["y", "z"]}}, {"TEXT": "-", "OP": "?"},'
        ' {"TEXT": "3"}]}\n'
        '{"label": "A", "pattern": [{"LOWER": "mr"}, {"POS": "PROPN"}]}\n'
        '{"label": "A", "pattern": [{"LOWER": "may", "POS": "PROPN"}]}\n'
    )
    notes = []
    seeds = read_seeds(put("patterns.jsonl", patterns), note=notes.append)
    assert [seed.name for seed in seeds] == ["land's end", "y-3", "y 3", "z-3", "z 3"]
    assert "line 3 was passed over" in notes[0]
    assert "line 4 was passed over" in notes[1]


@pytest.mark.parametrize("column", [None, "1"])
@pytest.mark.parametrize("name", ["s.csv", "s.txt"])
def test_ids_in_a_column_without_a_header(put, name, column):
    put(name, "Norvale,1998,NOR\nTessaly,2004\n")
    seeds = read_seeds(name, label="ORG", column=column, id_column="3")
    assert seeds == [Seed("Norvale", "ORG", "NOR"), Seed("Tessaly", "ORG")]
    with pytest.raises(InputError, match="no column 'code'"):
        read_seeds(name, label="ORG", column=column, id_column="code")


def test_a_stray_stop_makes_no_new_label(put):
    notes = []
    seeds = read_seeds(put("s.csv", "name,label\na,ORG.\nb,ORG\nc,MISC.\n"), note=notes.append)
    assert [seed.label for seed in seeds] == ["ORG", "ORG", "MISC."]
    assert "'ORG.' was read as ORG" in notes[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gold.jsonl", '{"text": "Ada won", "spans": [{"start": 0, "end": 3, "label": "P"}]}'),
        ("gold.jsonl", '{"text": "Ada won", "label": [[0, 3, "P"]]}'),
        ("gold.json", '[{"data": {}, "annotations": [{"result": [{"value": {"start": 0, "end": 3}}]}]}]'),
        ("gold.conll", "Ada B-P\nwon O\n"),
        ("train.txt", "Ada\tB-P\nwon\tO\n"),
        ("gold.txt", "1|t|Ada won\n1\t0\t3\tAda\tP\n"),
        ("gold.ann", "T1\tP 0 3\tAda\n"),
    ],
)
def test_labelled_documents_are_no_seeds_or_answers(put, name, content):
    with pytest.raises(InputError, match=f"{name}: holds labelled documents"):
        read_seeds(put(name, content))
    with pytest.raises(InputError, match=f"{name}: holds labelled documents"):
        read_tables(Source(Path(name)), bool)


def test_a_list_of_names_that_end_like_tags_is_seeds(put):
    names = ["Type O", "Vitamin B", "Complex I"]
    assert [seed.name for seed in read_seeds(put("s.txt", "\n".join(names)), label="X")] == names


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.csv", "symbol,name,industry\nLLY,Eli Lilly,Drugs\n", "--column.*--label"),
        ("s.csv", "Company,Country\nA,USA\nB,USA\nC,USA\n", "--column"),
        ("s.csv", "Company,Revenue\nA,12\nB,15\n", "--column"),
        ("s.csv", "Keytruda,DRUG\nNorvale,ORG\n", "neither name and label"),
        ("s.txt", "NATO\nNorvale\n", "--label"),
        ("s.csv", "Keytruda\nOpdivo\n", "--label"),
        ("s.csv", "DRUG,ORG\nOpdivo,Merck, Inc.\nKeytruda,Norvale\n", "line 2: 3 cells"),
        ("s.csv", "ORG\nMerck, Inc.\nNorvale, Ltd\n", "--label"),
        ("s.csv", "My list, second draft\nDRUG,ORG\nOpdivo,Merck\n", "--label"),
        ("s.csv", "name,label\nA,X\nB,\n", "s.csv, line 3: the name 'B' has no label"),
        ("s.csv", "name,label\nMerck, Inc.,ORG\n", "line 2: 3 cells under a header of 2"),
        ("s.csv", 'name,label\nA,X\n"B,X\nC,X\n', "line 3: a quoted cell"),
        ("s.csv", "name,label\n", "holds no names"),
        ("s.yaml", "A:\n  - x\n\t- y\n", "line 3: not valid YAML"),
        ("s.yaml", "A:\n  - x\n  - Dune: Part Two\n", "line 3: under A, {Dune: ...} is not a name"),
        ("s.yaml", "A: Keytruda, Opdivo\n", "a list of its names"),
        ("s.yaml", "Keytruda: DRUG\nNorvale: ORG\n", "a list of its names"),
        ("s.yaml", "A: !!python/object/apply:os.getcwd []\n", "as a tag"),
        ("s.yaml", "A: " + "[" * 100_000, "nested deeper|nesting depth"),
        ("s.yaml", "a: &a [x]\n" + "".join(f"{n}: &a [{'*a,' * 9}]\n" for n in range(30)), "is not a name"),
        ("s.json", '{\n"A": ["x",\n "y" "z"]}', "line 3: not valid JSON"),
        ("s.json", '{"A": [null]}', "null is not a name"),
        ("s.pdf", "%PDF-", "cannot be .pdf"),
    ],
)
def test_what_cannot_be_read_is_named(put, name, content, message):
    with pytest.raises(InputError, match=message):
        read_seeds(put(name, content))


@pytest.mark.parametrize(("name", "content"), [("s.csv", LONG), ("s.yaml", YAML)])
def test_a_label_for_a_file_that_has_its_own_is_refused(put, name, content):
    with pytest.raises(InputError, match="labels of its own"):
        read_seeds(put(name, content), label="X")
