import pytest

from seedner.text.legal_forms import without_legal_suffix


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Merck & Co., Inc.", "Merck"),
        ("Merck & Company Inc.", "Merck"),
        ("Eli Lilly and Company", "Eli Lilly"),
        ("Novo Nordisk A/S", "Novo Nordisk"),
        ("Sanofi S.A.", "Sanofi"),
        ("ACME PTY LTD", "ACME"),
        ("Acme,Inc", "Acme"),
        ("Johnson & Johnson", "Johnson & Johnson"),
        ("Tesco", "Tesco"),
        ("Zinc", "Zinc"),
        ("Limited Brands", "Limited Brands"),
        ("Inc.", "Inc."),
        ("The Company", "The Company"),
    ],
)
def test_only_a_final_legal_form_is_dropped(name, stem):
    assert without_legal_suffix(name) == stem
