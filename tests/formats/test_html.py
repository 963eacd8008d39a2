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
        ("Keytruda<sup>1</sup> CO<sub>2</sub> Opdivo<sup>®</sup>", "Keytruda 1 CO2 Opdivo®"),
        ('<p class="a gone">x</p><p id="no">y</p>z<style>.gone, #no {display: none}</style>', "z"),
        (
            "<style>@media print {.a{display:none}} .b{display:none}</style><p class=a>x<p class=b>y",
            "x",
        ),
        ("<html><body><p>in</p></body></html><p>after the end", "in\n\nafter the end"),
        ("<p><font size=2>x" * 3000, "\n\n".join("x" * 3000)),
        (
            "<style>.d-none{display:none!important}.ml{margin-left:1em}@media (min-width:768px){"
            ".d-md-block{display:block!important}.md\\:flex{display:flex}}</style>"
            '<p class="d-none d-md-block">a<p class="d-none ml">b<p class="d-none md:flex">c',
            "a\n\nc",
        ),
        ("<style>.js{display:none}</style><body class=js hidden><p>a<p hidden>b", "a"),
        ('<div style="visibility:hidden">a</div><script>show()</script>', "a"),
        (
            '<style>.c1{vertical-align:super}</style>Lima<i class=c1>1</i>, Oslo<i style="top:-3pt">2</i>',
            "Lima 1, Oslo 2",
        ),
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
        ("utf-8", "cp1252", "Café au lait"),
        ("x-sjis", "cp932", "①東京"),
        ("ks_c_5601-1987", "cp949", "서울"),
        ("iso-8859-9", "cp1254", "“İzmir”"),
        ("iso-8859-15", "iso8859-15", "€5"),
        ("x-mac-cyrillic", "mac-cyrillic", "Яр"),
        ("latin1", "utf-8", "é"),
        ("hex", "cp1252", "é"),
    ],
)
def test_a_declared_encoding_counts_unless_the_bytes_say_otherwise(put, declared, saved, text):
    page = f'<!-- <meta charset="koi8-r"> --><meta charset="{declared}"><p>{text}'
    assert next(read_documents(put("a.htm", page, saved))).text == text


def test_nesting_past_the_limit_is_refused_rather_than_cut_short(put):
    with pytest.raises(InputError, match="nested deeper"):
        next(read_documents(put("a.html", "<div>" * 100_000 + "text")))
