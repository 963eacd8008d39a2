"""Whether a corpus is in English."""

from seedner.text.tokens import Corpus

# Frequent in any English prose, and no common word of another language.
_ENGLISH = frozenset("the and with that this from were which have been it you they after".split())  # noqa: SIM905
_ELSEWHERE = frozenset(
    "de la el que y en los der und das ist les et du une il di che het een och og ja yang dan".split()  # noqa: SIM905
)


def is_english(corpus: Corpus) -> bool:
    """Notes and lists with no function words at all count as English while they keep to its alphabet."""
    words = [word for word in corpus.words[:: len(corpus) // 100_000 + 1] if word[0].isalpha()]
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(word in _ELSEWHERE or not word.isascii() for word in words)
    return foreign <= max(english / 2, len(words) / 50)
