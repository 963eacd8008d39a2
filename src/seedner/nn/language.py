"""Which of the two sets of shipped weights suits a corpus."""

from collections import Counter

from seedner.nn.subwords import load_subwords
from seedner.text.tokens import Corpus

_SAMPLED_TOKENS = 20_000


def choose_language(corpus: Corpus, code: str | None = None) -> str:
    """Give "english" or "multilingual", for the user's language `code` if there is one.

    Otherwise it is the one whose vocabulary spells the corpus's words in fewer subwords.
    """
    if code is not None:
        return "english" if code.lower().replace("_", "-").split("-")[0] in ("en", "eng") else "multilingual"
    words = Counter(
        word.lower() for word in corpus.words[:: len(corpus) // _SAMPLED_TOKENS + 1] if word.isalpha()
    )
    english, multilingual = (
        sum(count * load_subwords(language).cost(word) for word, count in words.items())
        for language in ("english", "multilingual")
    )
    return "english" if english <= multilingual else "multilingual"
