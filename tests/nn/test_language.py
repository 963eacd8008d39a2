import pytest

from seedner.nn.language import choose_language
from seedner.text.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The mill was sold after a year of talks.", "english"),
        ("TNF-α 5 μg iv; IFN-β 10 μg daily; TGF-β low; amoxicillin 500 mg; β blocker stopped", "english"),
        ("Helena Marquardt, Yusuf Demirel, Tolliver Foods, Bristol", "english"),
        ("Rais amesema kwamba serikali itajenga barabara mpya katika mji wa Mombasa", "multilingual"),
        (
            "Sinabi ng pangulo na magtatayo ang pamahalaan ng bagong kalsada sa lungsod ng Maynila",
            "multilingual",
        ),
        ("EL GOBIERNO ANUNCIÓ QUE LA EMPRESA ABRIRÁ UNA FÁBRICA EN SEVILLA", "multilingual"),
        ("他昨天去了北京，买了一些茶叶。", "multilingual"),
    ],
)
def test_it_is_told_from_the_words(text, language):
    assert choose_language(tokenise([text])) == language


def test_the_users_code_decides():
    corpus = tokenise(["The mill was sold."])
    assert [choose_language(corpus, code) for code in ("es", "en_GB")] == ["multilingual", "english"]
