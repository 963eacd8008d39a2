"""Whether a corpus is in English."""

from seedner.text.tokens import Corpus
from seedner.text.word_lists import FUNCTION_WORDS

_ENGLISH, _ELSEWHERE = (frozenset(FUNCTION_WORDS[language].split()) for language in ("english", "other"))


def is_english(corpus: Corpus) -> bool:
    """Notes and lists with no function words at all count as English while they keep to its alphabet."""
    words = [word for word in corpus.words[:: len(corpus) // 100_000 + 1] if word[0].isalpha()]
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(word in _ELSEWHERE or not word.isascii() for word in words)
    return foreign <= max(english / 2, len(words) / 50)
