"""The default under other seeds: three random draws, one wrong seed in ten, and dictionaries.

python benchmarks/seeds.py DATA [--sets conll03] [--split dev]
"""

from collections import Counter
from pathlib import Path
from random import Random

from common import again, cached_encodings, f1, learned, ner_arguments, read_gold, row

import seedner
from seedner import Seed


def with_mistakes(folder: Path, seeds: list[Seed], model: seedner.Model) -> tuple[list[Seed], list[str]]:
    """One seed of each label gives way to a frequent name of another label, or else to a plain word."""
    generator, train = Random(0), read_gold(folder / "train.jsonl")
    names = Counter((span.text, span.label) for document in train for span in document.spans)
    taken = {seed.name.lower() for seed in seeds}
    if len(model.labels) == 1:
        taken |= {name.lower() for name, _ in names}
        words = (word for document in train for word in document.text.split() if word.isalpha())
        names = Counter((word, "OTHER") for word in words if len(word) > 6)
    frequent = [pair for pair, _ in names.most_common(200) if pair[0].lower() not in taken]
    seeds, wrong = list(seeds), []
    for label in model.labels:
        wrong.append(generator.choice([name for name, own in frequent if own != label and name not in wrong]))
        seeds[generator.choice([n for n, seed in enumerate(seeds) if seed.label == label])] = Seed(
            wrong[-1], label
        )
    return seeds, wrong


def run(arguments) -> None:
    row("Data", "Seeds", "F1", "match F1", "Doubted seeds")
    for name in arguments.sets:
        folder = arguments.data / "ner" / name
        model, gold = learned(folder, arguments.models), read_gold(folder / f"{arguments.split}.jsonl")
        lists = {path.stem: seedner.read_seeds(path) for path in sorted((folder / "seeds").glob("*.json"))}
        lists["mistaken"], wrong = with_mistakes(folder, lists.pop("ten"), model)
        for kind, seeds in lists.items():
            # Which sentences are encoded depends a little on the seeds, and only a long list is many.
            own = (
                seedner.learn(
                    seedner.read_documents(folder / "corpus.jsonl"), seeds, options={"distilling": False}
                )
                if kind.startswith("dictionary")
                else again(model, seeds)
            )
            caught = len({seed.lower() for seed in own.doubted} & {seed.lower() for seed in wrong})
            doubted = f"{len(own.doubted)}" + f", of them {caught} of the {len(wrong)} wrong" * (
                kind == "mistaken"
            )
            matching = f1(seedner.learn(gold, seeds, method="match"), gold)
            row(name, kind, f"{f1(own, gold):.1f}", f"{matching:.1f}", doubted)


if __name__ == "__main__":
    given = ner_arguments(__doc__).parse_args()
    with cached_encodings(given.encodings):
        run(given)
