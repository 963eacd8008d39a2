"""When two spellings are one name, and where a list of names occurs in text."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import regex

from seedner.arrays import Indices
from seedner.text.edges import INSIDE_A_WORD, inside_address
from seedner.text.tokens import BLANK_LINE, LINE_BREAK, TOKEN, TOUCHING, Corpus, tokenise

_LONGEST_ACRONYM = 5
_PLAIN = str.maketrans("’‘ʼ´“”‐‑‒–−ı", "''''\"\"-----i", "\u00ad\u200c\u200d\u2060\ufe0e\ufe0f")
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\ufeff]")
_LINE_END_HYPHEN = regex.compile(r"(?<=[\p{L}\p{M}])[-‐\u00ad][ \t]*(?:\r\n|[\r\n])[ \t]*(?=\p{L})")
# Text that was tokenised before it reached us has spaces around these.
_LOOSE_EDGES = frozenset(".,'\"()[]")
_OPTIONAL_MARK = regex.compile(
    r"""
      [\u064b-\u065f\u0670\u06d6-\u06ed\u0640]       # Arabic vowels and the tatweel
    | (?=\p{Mn}) [\u0591-\u05c7\u0730-\u074a]        # Hebrew and Syriac points
    | (?<=\p{Cyrillic}) [\u0300\u0301]               # stress
    | [\u093c\u09bc\u0a3c\u0b3c]                     # the nukta
    | \p{Variation_Selector}
    """,
    regex.VERBOSE,
)
_GREEK_ACCENTS = "άέήίόύώΐΰϊϋ"
_VARIANTS = {
    ord(variant): letter
    for variants, letters in [
        ("أإآٱىیکةۀ", "ااااييكهه"),
        ("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2),
        ("׳״־", "'\"-"),
        ("ёѐѝ", "ееи"),
        ("şţ", "șț"),
        ("ँ", "ं"),
        (_GREEK_ACCENTS, "αεηιουωιυιυ"),  # Capitals are written without them.
    ]
    for variant, letter in zip(variants, letters, strict=True)
}
# What is written against a name, with no space, and is no part of it.
_PARTICLE_BEFORE = regex.compile(
    r"""
      ו? (?:כש|ש)? [בכלמה]?                                # Hebrew
    | (?:[وف]\p{M}*)? (?:[بكل]\p{M}*)?                     # Arabic
    | [በከየለ]                                               # Amharic
    | \p{Script=Latin}(?<=\p{Lm})                          # a raised letter, which marks a footnote
    """,
    regex.VERBOSE,
)
_PARTICLE_AFTER = regex.compile(
    r"""
      (?: 에서|에게|에게서|에|께서|께|한테|으?로(?:서|써)?      # Korean, in which several may follow
        | 부터|까지|처럼|보다|마저|조차|밖에|하고|[와과만] ){0,2}
      (?: [은는이가을를의도인]|이?(?:나|랑|며|라고|라는|란|다)|입니다|이었다|였다 )?
    | র|ের|কে|তে|য়|ে                                         # Bengali
    | માં|થી|ન[ોીાે]|નું                                        # Gujarati
    | ला|ने|च[ाीे]|च्या|मध्ये|हून|कडून                              # Marathi
    | (?:\p{Script=Latin}(?<=\p{Lm}))+                      # raised letters
    """,
    regex.VERBOSE,
)
_LONGEST_PARTICLE = 8
_NO_PARTICLES = regex.compile(r"[\0-\u024f\p{Cyrillic}\p{Greek}]+")


def fold(word: str) -> str:
    """A token without the differences of case, ligatures, accent encoding and typography."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKC", word.translate(_PLAIN)).casefold()
    # Turkish İ folds to i and a combining dot; a spacing accent becomes a space and a mark.
    return (
        unicodedata.normalize("NFKC", folded.replace("i\u0307", "i").replace(" ", "")).translate(_PLAIN)
        or word
    )


def is_acronym(name: str) -> bool:
    """Whether a name is short and in capitals, so that it matches only capitals: "WHO" is not "who"."""
    return name.isupper() and sum(map(str.isalpha, name)) <= _LONGEST_ACRONYM


def name_key(name: str) -> str:
    """What all spellings of a name share. An acronym keeps its capitals."""
    key = _folded(name)
    return key.upper() if is_acronym(name) else key


def tidy_name(name: str) -> str:
    """As a name is listed: on one line, with single spaces, and without control characters."""
    return " ".join((name if name.isprintable() else _UNPRINTABLE.sub(" ", name)).split())


def unhyphenated(text: str) -> str:
    """Without the hyphens and line breaks that typesetting puts inside words."""
    return _LINE_END_HYPHEN.sub("", text) if "\n" in text or "\r" in text else text


def _loose(key: str) -> str:
    """Take from a folded name the marks that its script may leave out, and choose among variant letters.

    Keys that models have saved stay as they are, so only matching goes this far.
    """
    if key.isascii():
        return key
    return " ".join(_OPTIONAL_MARK.sub("", word).translate(_VARIANTS) or word for word in key.split(" "))


def _folded(name: str) -> str:
    if name.isascii():
        if name.replace(" ", "").isalpha():  # Most names; a dictionary loads in half the time for it.
            return " ".join(name.lower().split())
        return " ".join(TOKEN.findall(name.lower()))
    return " ".join(map(fold, TOKEN.findall(name)))


class Matcher:
    """Finds the longest, leftmost occurrences of a list of names, in time that does not depend on its length.

    Of several spellings of one name, the first in the list stands for all.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)
        self._words: dict[str, int] = {}
        self._acronyms: dict[str, int] = {}
        self._exact: dict[tuple[bool, str], int] = {}
        """The names beyond ASCII, by whether they are acronyms and by their keys with every mark."""
        self._prefixes: set[str] = set()
        self._seconds: set[str] = set()
        """The second token of any name."""
        self._joints: dict[int, list[int]] = {}
        self.firsts: list[int] = []
        """For each name, the position of the one that stands for it."""
        for number, name in enumerate(self._names):
            key, acronym = _loose(exact := _folded(name)), is_acronym(name)
            first = (self._acronyms if acronym else self._words).setdefault(key, number)
            self.firsts.append(first if key.isascii() else self._exact.setdefault((acronym, exact), number))
            self._seconds.update(key.split(" ", 2)[1:2])
            while key and key not in self._prefixes:
                self._prefixes.add(key)
                key = key.rpartition(" ")[0]

    def lookup(self, text: str) -> int | None:
        """The position in the list of the name that the whole text spells, if any."""
        for spelling in dict.fromkeys([text, unhyphenated(text)]):
            if (key := _loose(_folded(spelling))) and (number := self._number(key, spelling)) is not None:
                return number
        return None

    def find(self, corpus: Corpus) -> tuple[Indices, Indices]:
        """(M, 2) mentions in text order, none overlapping, and (M,) their names' positions in the list."""
        types, of_token = corpus.types
        folds = [word.lower() if word.isascii() else _loose(fold(word)) for word in types]
        folded = np.array(folds, object)[of_token].tolist()
        mended = _mended_words(corpus, folded)
        whole, acronym, opens, second = (
            np.fromiter(map(keys.__contains__, folds), bool, len(folds))[of_token]
            for keys in (self._words, self._acronyms, self._prefixes, self._seconds)
        )
        second[list(mended)] = whole[list(mended)] = True
        firsts = np.flatnonzero(whole | acronym | (opens & np.roll(second, -1)))
        documents = np.searchsorted(corpus.document_bounds, firsts, side="right") - 1
        gaps = corpus.gaps.tobytes() + bytes([BLANK_LINE])
        in_address = inside_address(corpus).tobytes() + bytes(1)
        found = []
        taken = 0
        for first, document in zip(firsts.tolist(), documents.tolist(), strict=True):
            if first < taken or in_address[first]:
                continue
            text = corpus.texts[document]
            for last, key in sorted(self._runs(first, folded, mended, gaps), reverse=True):
                start, end = int(corpus.starts[first]), int(corpus.ends[last - 1])
                number = self._number(key, text[start:end])
                if (
                    number is None
                    or in_address[last]
                    or not self._is_spaced_alike(number, key, gaps[first:last])
                ):
                    continue
                inside = gaps[first] == TOUCHING and (
                    INSIDE_A_WORD.match(text, start) or _hangs_on(corpus, first)
                )
                if not inside and not (gaps[last] == TOUCHING and INSIDE_A_WORD.match(text, end)):
                    found.append((first, last, number))
                    taken = last
                    break
        rows = np.array(found, np.int64).reshape(-1, 3)
        return rows[:, :2], rows[:, 2]

    def _number(self, key: str, spelling: str) -> int | None:
        acronym = key in self._acronyms and spelling.isupper()
        number = self._acronyms[key] if acronym else self._words.get(key)
        if number is None or key.isascii():
            return number
        if (exact := (acronym, _folded(spelling))) in self._exact:
            return self._exact[exact]
        # A Greek accent may be missing, but one on another syllable makes another word.
        texts = (unhyphenated(spelling), self._names[number])
        accents = [[at for at, c in enumerate(_folded(text)) if c in _GREEK_ACCENTS] for text in texts]
        return None if all(accents) and set(accents[0]).isdisjoint(accents[1]) else number

    def split_particles(self, corpus: Corpus) -> Corpus:
        """Cut the tokens that are a word of a name with a particle attached, so that `find` can end there."""
        if all(map(str.isascii, corpus.texts)):
            return corpus
        types, of_token = corpus.types
        pieces = [[word] if word.isascii() else self._without_particle(word) for word in types]
        cut = np.flatnonzero(np.array([len(parts) > 1 for parts in pieces], bool)[of_token])
        if not len(cut):
            return corpus
        places = corpus.starts[cut] + [len(pieces[number][0]) for number in of_token[cut].tolist()]
        return replace(
            corpus,
            words=[part for number in of_token.tolist() for part in pieces[number]],
            starts=np.insert(corpus.starts, cut + 1, places),
            ends=np.insert(corpus.ends, cut, places),
            gaps=np.insert(corpus.gaps, cut + 1, TOUCHING),
            document_bounds=corpus.document_bounds + np.searchsorted(cut, corpus.document_bounds),
        )

    def _without_particle(self, word: str) -> list[str]:
        if _NO_PARTICLES.fullmatch(word):
            return [word]
        for size in range(1, min(len(word) - 1, _LONGEST_PARTICLE + 1)):
            if _PARTICLE_AFTER.fullmatch(word[-size:]) and self._is_stem(word[:-size], word, 2):
                return [word[:-size], word[-size:]]
            # Two letters of Hebrew or Arabic end too many other words.
            if _PARTICLE_BEFORE.fullmatch(word[:size]) and self._is_stem(word[size:], word, 3):
                return [word[:size], word[size:]]
        return [word]

    def _is_stem(self, stem: str, word: str, shortest: int) -> bool:
        key = _loose(fold(stem))
        return len(key) >= shortest and key in self._vocabulary and _loose(fold(word)) not in self._vocabulary

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {prefix.rpartition(" ")[2] for prefix in self._prefixes}

    def _runs(
        self, first: int, folded: list[str], mended: dict[int, tuple[int, str]], gaps: bytes
    ) -> Iterator[tuple[int, str]]:
        """The end and the key of each run of tokens from `first` that is the key of a name."""
        paths = [(first, "")]
        while paths:
            position, before = paths.pop()
            steps = [(position + 1, folded[position]), *([mended[position]] if position in mended else ())]
            for last, word in steps:
                if (key := before + word) in self._prefixes:
                    if key in self._words or key in self._acronyms:
                        yield last, key
                    if gaps[last] != BLANK_LINE:
                        paths.append((last, f"{key} "))

    def _is_spaced_alike(self, number: int, key: str, gaps: bytes) -> bool:
        """Whether the tokens touch where they must: ".NET" is not in "done. NET", nor "C++" in "C + + 1"."""
        if len(gaps) == 1 or not any(gaps[1:]):
            return True
        if number not in self._joints:
            self._joints[number] = _joints(self._names[number])
        # A word mended at a line end puts the tokens out of step, except at the two edges.
        in_step = key.count(" ") + 1 == len(gaps)
        return all(gaps[joint] == TOUCHING for joint in self._joints[number] if in_step or joint in (1, -1))


def _joints(name: str) -> list[int]:
    """The tokens that must touch the one before: at a symbol on the name's edge, and in "Node.js"."""
    tokens = tokenise([name])
    words = list(map(fold, tokens.words))
    joints = [
        n
        for n in range(2, len(words))
        if words[n - 1] == "." and len(words[n - 2]) > 1 and words[n].isalpha() and tokens.words[n].islower()
    ]
    if not words[0][0].isalnum() and (words[0] == "." or words[0] not in _LOOSE_EDGES):
        joints.append(1)
    back = -1
    while -back < len(words) and not words[back][0].isalnum() and words[back] not in _LOOSE_EDGES:
        joints.append(back)
        back -= 1
    return [joint for joint in joints if len(words) > 1 and tokens.gaps[joint] == TOUCHING]


def _hangs_on(corpus: Corpus, token: int) -> bool:
    """Whether a token is a full stop that belongs to the word before it, as in "done.NET"."""
    return corpus.words[token] == "." and corpus.words[token - 1].isalnum()


def _mended_words(corpus: Corpus, folded: list[str]) -> dict[int, tuple[int, str]]:
    """For the first token of each word that is hyphenated at a line end, its end and whole spelling."""
    mended: dict[int, tuple[int, str]] = {}
    if LINE_BREAK in corpus.gaps:
        for document, text in enumerate(corpus.texts):
            for hyphen in _LINE_END_HYPHEN.finditer(text):
                first, last = corpus.cover(document, hyphen.start() - 1, hyphen.end() + 1)
                if last - first > 1:
                    mended[first] = (last, folded[first] + folded[last - 1])
    return mended
