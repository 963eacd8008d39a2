"""Time Emboot and the solver, on a quiet machine. Run: python benchmarks/papers_speed.py DATA_FOLDER"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from common import arguments, make_task, row
from scipy import sparse
from torch.nn.functional import logsigmoid

import seedner
from seedner.methods.emboot.emboot import Emboot, EmbootOptions
from seedner.methods.emboot.pools import Pools
from seedner.methods.emboot.promotion import UNPOOLED
from seedner.methods.grave.pu import PuOptions
from seedner.methods.grave.solver import UNLABELLED, solve_pu


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def whole_run(folder: Path) -> None:
    """The command itself, from start to saved model. A run of one round first fills the caches."""
    with tempfile.TemporaryDirectory() as out:
        command = [
            Path(sys.executable).with_name("seedner"),
            "learn",
            folder / "corpus.jsonl",
            "--given-mentions",
        ]
        command += ["--seeds", folder / "seeds.json", "--method", "emboot", "--out", f"{out}/model"]
        subprocess.run([*command, "--set", "rounds=1"], check=True, capture_output=True)
        row(
            "A whole emboot run",
            f"{seconds(lambda: subprocess.run(command, check=True, capture_output=True)):.1f} s",
        )


def torch_epoch(
    pairs: torch.Tensor, names: int, vectors: torch.Tensor, pools: torch.Tensor | None, options
) -> None:
    """The same objective written plainly. `pools` is each row's pool or -1; `None` leaves skip-gram alone."""
    optimiser = torch.optim.SGD([vectors], options.rate)
    if pools is not None:
        members = torch.nonzero(pools != UNPOOLED).squeeze(1)
        together = pools[members, None] == pools[members]
        mates = together & ~torch.eye(len(members), dtype=torch.bool)
    for batch in pairs[torch.randperm(len(pairs))].split(options.batch_size):
        name, pattern = vectors[batch[:, 0]], vectors[names + batch[:, 1]]
        noise = vectors[torch.randint(names, len(vectors), (len(batch), options.negatives))]
        objective = (
            logsigmoid((name * pattern).sum(1)) + logsigmoid(-noise @ name[..., None]).sum((1, 2))
        ).mean()
        if pools is not None:
            dots = vectors[members] @ vectors[members].T
            objective = objective + logsigmoid(dots[mates]).mean() + logsigmoid(-dots[~together]).mean()
        optimiser.zero_grad()
        (-objective).backward()
        optimiser.step()


def one_epoch(folder: Path) -> None:
    """With the pools as they stand half way through a run."""
    documents, seeds = (
        list(seedner.read_documents(folder / "corpus.jsonl")),
        seedner.read_seeds(folder / "seeds.json"),
    )
    options = EmbootOptions(epochs=1, warm_up_epochs=1)
    pools = Pools(make_task(documents, list(seeds), given=True, random_state=0), options)
    emboot = Emboot(pools, options)
    for _ in range(options.rounds // 2):
        emboot.grow()
    of_row = np.concatenate([pools.of_name, pools.of_pattern])
    members = [np.flatnonzero(of_row == pool) for pool in range(len(pools))]
    row("An epoch, compiled", f"{10 * seconds(lambda: emboot.embeddings.train(100, members)):.1f} ms")
    pairs = torch.from_numpy(np.column_stack(pools.links.nonzero())).long()
    vectors = torch.tensor(emboot.embeddings.vectors, requires_grad=True)
    for title, own in (("the same objective", torch.from_numpy(of_row)), ("skip-gram alone", None)):
        times = [
            seconds(lambda own=own: torch_epoch(pairs, len(pools.names), vectors, own, options))
            for _ in range(3)
        ]
        row(f"An epoch in PyTorch, {title}", f"{1000 * min(times):,.0f} ms")


def invented_mentions(count: int) -> tuple[list, np.ndarray]:
    """Each has 11 Zipf-distributed sparse features and 100 dense ones, and 4% match a seed."""
    rng = np.random.default_rng(0)
    truth = rng.choice(3, count, p=[0.15, 0.1, 0.75])
    width = count // 2
    columns = (width ** rng.random((count, 11))).astype(np.int32) + truth[:, None] * (
        rng.random((count, 11)) < 0.3
    )
    entries = (
        np.ones(columns.size, np.float32),
        columns.ravel().astype(np.int32),
        np.arange(0, columns.size + 1, 11, np.int32),
    )
    profiles = rng.dirichlet(np.full(100, 0.1), 3).astype(np.float32)
    classes = 2 * np.sqrt(profiles[truth] * rng.standard_exponential((count, 100), np.float32))
    labels = np.where((truth < 2) & (rng.random(count) < 0.16), truth, UNLABELLED)
    return [sparse.csr_array(entries, (count, width + 3)), classes], labels


def solver() -> None:
    options = PuOptions()
    for count in (1000, 250_000, 500_000, 1_000_000):
        features, labels = invented_mentions(count)
        tracemalloc.start()
        start = time.perf_counter()
        found = solve_pu(
            features, labels, 2, other_share=0.7, ridge=options.ridge * count, tolerance=options.tolerance
        )
        took, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert found.converged
        if count > 1000:  # The first only loads the compiled kernel.
            row(
                f"The solver, {count:,} mentions",
                f"{took:.1f} s",
                f"{found.steps} steps",
                f"{peak / 1e6:.0f} MB",
            )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=["run", "epoch", "solver"], default=["run", "epoch", "solver"]
    )
    args = parser.parse_args()
    conll = args.data / "expansion/conll03"
    for part in args.parts:
        {"run": lambda: whole_run(conll), "epoch": lambda: one_epoch(conll), "solver": solver}[part]()
