import pytest

from seedner import read_documents
from seedner.errors import InputError


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Nor<b>vale</b>\n  Bank &amp; Co<!-- x --></p><p>Next</p>", "Norvale Bank & Co\n\nNext"),
        ("<table><tr><td>Norvale<td><td>Bank<tr><th>2023</table>after", "Norvale\n\nBank\n\n2023\n\nafter"),
        ("one<br>two <br/> <br>three<hr>four", "one\ntwo\n\nthree\n\nfour"),
        ("<pre>a\n<b>b\n</b>\nc</pre>", "a\nb\n\nc"),
        ("<title>t</title><style>p{}</style><main>shown</main><script>x()</script>", "shown"),
        ('<div style="DISPLAY : none"><p>0001551152</p></div><p hidden>x</p>shown', "shown"),
        ("<ix:header><ix:hidden>false</ix:hidden></ix:header><ix:nonNumeric>10-Q</ix:nonNumeric>", "10-Q"),
        (
            'Nor<span style="display:none">x</span>vale<span style="visibility:hidden">x</span>Bank',
            "Norvale Bank",
        ),
        (
            '1.<span style="padding-left:9pt">Basis</span> of<i style="margin-left:0">f</i>',
            "1. Basis off",
        ),
        ('Option<span style="display:inline-block;width:80pt"></span>Common', "Option Common"),
        ("Keytruda<sup>1</sup> CO<sub>2</sub>", "Keytruda 1 CO2"),
        ('<p class="a gone">x</p><p id="no">y</p>z<style>.gone, #no {display: none}</style>', "z"),
        (
            "<style>@media print {.a{display:none}} .b{display:none}</style><p class=a>x<p class=b>y",
            "x",
        ),
        ("<html><body><p>in</p></body></html><p>after the end", "in\n\nafter the end"),
        ("<p><font size=2>x" * 3000, "\n\n".join("x" * 3000)),
        ("", ""),
    ],
    ids=lambda value: value[:25],
)
def test_visible_text(put, markup, text):
    assert next(read_documents(put("a.html", markup))).text == text


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("windows-1251", "cp1251", "Москва"),
        ("iso-8859-1", "cp1252", "“é”"),
        ("utf-8", "cp1252", "é"),
        ("latin1", "utf-8", "é"),
        ("hex", "cp1252", "é"),
    ],
)
def test_a_declared_encoding_counts_unless_the_bytes_say_otherwise(put, declared, saved, text):
    assert next(read_documents(put("a.htm", f'<meta charset="{declared}"><p>{text}', saved))).text == text


def test_nesting_past_the_limit_is_refused_rather_than_cut_short(put):
    with pytest.raises(InputError, match="nested deeper"):
        next(read_documents(put("a.html", "<div>" * 100_000 + "text")))
