"""What a long list of examples says by its gaps.

If a dictionary holds a third of the drugs in a corpus, a cluster of fifty names with none of them listed
is not drugs. A name has label k with chance p_k, and is then listed with chance c_k, which depends on such
things as its frequency (Elkan and Noto 2008). Both are fitted together, starting from a prior for p.
"""

import numpy as np
import torch

from seedner.arrays import Floats, Indices
from seedner.encoder.threads import one_thread

_FEW, _MANY = 20, 100
"""The gaps in a list of so few names say nothing. Those in a list of so many are believed in full."""
_SPREAD = 4.0
"""The prior's standard deviation for the weight of each axis of a unit vector."""
_ANCHOR = 0.6
"""Without this extra pull on the listed names, a few labelled names that are all listed fit best."""
_INERTIA = 0.05
_STEPS = 50
_LEAST_GROWTH, _SAFE, _RETREAT, _TRIES = 7, 0.6, 0.9, 4


def trust(listed: Indices, label_count: int) -> Floats:
    """(K,) from 0 to 1: how far the gaps in each label's list count."""
    sizes = np.bincount(listed[listed >= 0], minlength=label_count)
    return ((sizes - _FEW) / (_MANY - _FEW)).clip(0, 1).astype(np.float32)


def revise(
    prior: Floats, vectors: Floats, exposure: Floats, listed: Indices, trusts: Floats, used: Indices
) -> Floats:
    """(N, K + 1) each name's probabilities, given that it is not listed. The last column is OTHER.

    Args:
        prior: (N, K) logits against OTHER.
        vectors: (N, d) unit vectors.
        exposure: (N, e) what makes a name more likely to be listed, apart from its label.
        listed: (N,) the label under which each name is listed, or -1.
        trusts: (K,) from 0 to 1: how far the gaps in each label's list count.
        used: the rows to fit on.
    """
    sizes, unlisted = np.bincount(listed[listed >= 0], minlength=len(trusts)), used[listed[used] < 0]
    for _ in range(_TRIES):
        posterior = _fit(prior, vectors, exposure, listed, trusts, used)
        # A few dozen names can be learned by heart, as if they were the whole label. Then trust falls.
        found = (posterior[unlisted, :-1] > 0.5).sum(0)
        collapsed = (sizes < _MANY) & (found < _LEAST_GROWTH * sizes) & (trusts > _SAFE)
        if not collapsed.any():
            break
        trusts = np.where(collapsed, _RETREAT * trusts, trusts)
    return posterior


def _fit(
    prior: Floats, vectors: Floats, exposure: Floats, listed: Indices, trusts: Floats, used: Indices
) -> Floats:
    label_count = prior.shape[1]
    trusted = torch.from_numpy(trusts)
    features = np.pad(_SPREAD * vectors, ((0, 0), (0, 1)), constant_values=1)
    exposure = np.column_stack([exposure - exposure[used].mean(0), np.ones(len(prior))])
    everything = [torch.as_tensor(part, dtype=torch.float32) for part in (prior, features, exposure)]
    fitted = [part[used] for part in everything]
    listed_as = torch.from_numpy(listed[used])
    is_listed = listed_as >= 0
    unknown = (~is_listed).float()
    before = _log_chances(fitted[0]).exp()
    inertia = _INERTIA * unknown * (1 - trusted[fitted[0].argmax(1)])
    sizes = torch.bincount(listed_as[is_listed], minlength=label_count)
    start = torch.log((sizes + 0.1) / (before[:, :-1].sum(0) + 1))
    parameters = [
        torch.zeros(size, label_count, requires_grad=True)
        for size in (1, *map(len, (features.T, exposure.T)))
    ]
    stretch, weights, listing = parameters

    def probabilities(
        prior: torch.Tensor, features: torch.Tensor, exposure: torch.Tensor
    ) -> list[torch.Tensor]:
        log_p = _log_chances(prior * (1 + 0.3 * stretch) + features @ weights)
        return [log_p, 0.95 * torch.sigmoid(start + 2 * exposure @ listing)]

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        log_p, c = probabilities(*fitted)
        labels = listed_as[is_listed]
        likelihood = (
            (trusted[labels] + _ANCHOR) @ log_p[is_listed, labels]
            + trusted[labels] @ torch.log(c[is_listed, labels])
            + unknown @ torch.log1p(-(log_p[:, :-1].exp() * c) @ trusted)
            + inertia @ (before * log_p).sum(1)
        )
        value = sum(part.square().sum() for part in parameters) / 2 - likelihood
        value.backward()
        return value

    with one_thread(), torch.enable_grad():
        optimiser = torch.optim.LBFGS(
            parameters, max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe"
        )
        optimiser.step(loss)
        log_p, c = probabilities(*everything)
    posterior = (log_p.exp() * torch.nn.functional.pad(1 - trusted * c, (0, 1), value=1)).detach().numpy()
    return posterior / posterior.sum(1, keepdims=True)


def _log_chances(logits: torch.Tensor) -> torch.Tensor:
    return torch.log_softmax(torch.nn.functional.pad(logits, (0, 1)), 1)
