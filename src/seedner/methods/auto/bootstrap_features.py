"""The scorer's later view: each mention beside what the round before believes of everything related to it.

This is Emboot's bootstrapping, with the rule for promotion learned.
"""

import numpy as np

from seedner.arrays import Floats, Indices, unit_rows
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.seed_features import FeatureTable, KnownNames, best_rival, group_shares
from seedner.methods.auto.type_transfer import BorrowedTypes

_MOST_FITTED, _MOST_KNOWN = 20_000, 1000
_RIDGE = 0.3
"""The penalty, as a share of the mean variance along an axis."""
_SHARPNESS, _NOISE = 3.0, 0.3


def logit(probabilities: Floats) -> Floats:
    """Give log odds, scaled and bounded to serve as a feature."""
    return np.asarray(np.log((probabilities + 2e-3) / (1.002 - probabilities.clip(max=1))) / 4)


def name_probabilities(candidates: Candidates, probabilities: Floats) -> Floats:
    """From (M, L) probabilities, give the (K, L) ones that a name has a label where it stands whole."""
    whole = np.maximum(candidates.spans.exact, probabilities.sum(1))
    return _by_name(candidates, probabilities) / np.maximum(_by_name(candidates, whole[:, None]), 0.3)


def bootstrap_features(
    candidates: Candidates,
    known: KnownNames,
    borrowed: BorrowedTypes,
    of_names: FeatureTable,
    probabilities: Floats,
) -> FeatureTable:
    """Describe every mention of the names in `of_names`, given the last round's (M, L) `probabilities`."""
    embeddings, weights, of_mention = candidates.embeddings, candidates.weights, candidates.names.of_mention
    beliefs, exact = name_probabilities(candidates, probabilities), candidates.spans.exact
    near, around = (graph @ beliefs for graph in candidates.neighbours)
    far = candidates.neighbours[1] @ (candidates.neighbours[1] @ around)
    smooth = _ridge_fit(embeddings.joint, weights, beliefs)
    compared = np.stack([beliefs, near, around, far, smooth])
    rivals, strongest = best_rival(compared, 0), best_rival(probabilities, 0)
    aliased = [own @ beliefs for own in candidates.aliases]
    overlapped = [own @ probabilities for own in candidates.overlaps]
    of_any = np.column_stack([own.sum(1) for own in overlapped])
    believed = beliefs[of_mention]
    overlapped += [own @ (believed * np.sqrt(exact)[:, None]) for own in candidates.overlaps[:4]]
    # A frequent name would otherwise speak for every context that it stands in.
    votes = exact / np.sqrt(np.maximum(candidates.mass, 1))[of_mention]
    everyone = np.arange(len(exact))
    corrections = _residuals(embeddings.joint, known, around, of_names.rows)

    tables = []
    for label in range(known.label_count):
        in_table = np.flatnonzero(of_names.labels == label)
        names, belief, own_seeds = of_names.rows[in_table], beliefs[:, label], known.labels == label
        place = np.full(len(weights), -1)
        place[names] = np.arange(len(names))
        rows = np.flatnonzero(place[of_mention] >= 0)
        at, members = place[of_mention[rows]], (belief * belief * weights)[names]
        members /= members.sum() + 1e-9
        share = belief @ weights / weights.sum() + 1e-5

        typical = members @ compared[1:, names, label].T + 1e-3
        cosines = [
            s[names] @ unit_rows(members[None] @ s[names])[0]
            for s in (*embeddings.spaces, embeddings.whitened)
        ]
        contexts = np.column_stack(
            [
                group_shares(own, believed[:, label], votes, everyone, 1)[rows]
                for own in candidates.context_groups
            ]
        )
        contexts = np.log((contexts.clip(0) + 0.2 * share) / share) / 4
        pooled = np.column_stack([np.bincount(at, exact[rows] * own, len(names)) for own in contexts.T])
        form = candidates.statistics[names, :19].astype(np.float32)
        of_label = [*typical, *compared[1:, own_seeds, label].mean(1), np.log(share) / 4]
        by_name = [
            logit(belief[names]),
            compared[:, names, label].T,
            compared[1:, names, label].T / typical,
            rivals[:, names, label].T,
            *(own - members @ own for own in cosines),
            *(group_shares(own, belief, weights, names, 0.5) for own in candidates.spelling_groups),
            *(own[names, label] for own in aliased),
            *(own[names].sum(1) - own[names, label] for own in aliased),
            pooled / (candidates.mass[names, None] + 0.5),
            np.abs(form - members @ form).mean(1),
            corrections[in_table, label],
            np.broadcast_to(np.array(of_label, np.float32), (len(names), len(of_label))),
            of_names.features[in_table],
        ]
        vectors = unit_rows(candidates.vectors[rows].astype(np.float32))
        shares = probabilities[rows, label] * votes[rows]
        shares /= shares.sum() + 1e-9
        cosine = vectors @ unit_rows(shares[None] @ vectors)[0]
        by_mention = [
            logit(probabilities[rows, label]),
            strongest[rows, label],
            borrowed.probabilities[:, rows, label].T,
            cosine - shares @ cosine,
            contexts,
            *(own[rows, label].clip(max=2) for own in overlapped),
            of_any[rows].clip(max=2),
            candidates.spans.form[rows],
        ]
        features = [
            np.column_stack(by_mention).astype(np.float16),
            np.column_stack(by_name).astype(np.float16)[at],
        ]
        tables.append((rows, np.full(len(rows), label), np.hstack(features)))
    return FeatureTable(*map(np.concatenate, zip(*tables, strict=True)))


def _by_name(candidates: Candidates, values: Floats) -> Floats:
    sums = [np.bincount(candidates.names.of_mention, column) for column in values.T]
    return np.array(sums, np.float32).T


def _ridge_fit(vectors: Floats, weights: Floats, beliefs: Floats) -> Floats:
    """Smooth (K, L) beliefs by ridge regression: the classifier of Grave's objective, for these labels."""
    rows = np.argsort(-weights, kind="stable")[:_MOST_FITTED]
    shares = weights[rows] / weights[rows].sum()
    centre, mean = shares @ vectors[rows], shares @ beliefs[rows]
    scaled = (vectors[rows] - centre) * np.sqrt(shares)[:, None]
    gram = scaled.T @ scaled
    gram += (_RIDGE * gram.diagonal().mean() + 1e-6) * np.eye(len(gram), dtype=np.float32)
    slopes = np.linalg.solve(gram, scaled.T @ (beliefs[rows] * np.sqrt(shares)[:, None]))
    return np.asarray(vectors @ slopes + (mean - centre @ slopes))


def _residuals(vectors: Floats, known: KnownNames, expected: Floats, names: Indices) -> Floats:
    """Spread to `names` the (K, L) errors made on those that the user labelled, by a Gaussian process."""
    rows = np.flatnonzero(known.labels >= 0)
    rows = rows[np.argsort(~known.answered[rows], kind="stable")[:_MOST_KNOWN]]
    distinct, of_name = np.unique(names, return_inverse=True)
    gram, beside = (np.exp(_SHARPNESS * (vectors[own] @ vectors[rows].T - 1)) for own in (rows, distinct))
    errors = known.one_hot[rows] - expected[rows]
    return np.asarray(beside @ np.linalg.solve(gram + _NOISE * np.eye(len(rows), dtype=np.float32), errors))[
        of_name
    ]
