"""Fit linear models by AdaGrad with feature dropout: a chain CRF, and a ranker of candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from languages.arabic.segmentation.features import LinearModel


class Schedule(NamedTuple):
    epoch_count: int
    learning_rate: float
    dropout: float
    # A feature whose weights all stay below this magnitude is discarded.
    min_weight: float


class Sequences(NamedTuple):
    """Consecutive sequences of `lengths` rows. The two masks have a column per state."""

    lengths: np.ndarray
    weights: np.ndarray
    possible_states: np.ndarray
    correct_states: np.ndarray


def fit_crf(
    feature_keys: np.ndarray,
    sequences: Sequences,
    projection: np.ndarray,
    transition_mask: np.ndarray,
    schedule: Schedule,
) -> LinearModel:
    """Maximize the probability of the correct states. `projection` maps weight columns to states."""
    keys, indexes = _index_features(feature_keys)
    weights = np.zeros((len(keys), len(projection)), np.float32)
    transitions = transition_mask.astype(np.float64)
    _run_crf_epochs(
        indexes, sequences, np.ascontiguousarray(projection, np.float64), weights, transitions, *schedule[:3]
    )
    return _prune_features(keys, weights, transitions.astype(np.float32), schedule.min_weight)


def fit_ranker(
    feature_keys: np.ndarray, lengths: np.ndarray, is_correct: np.ndarray, schedule: Schedule
) -> LinearModel:
    """Maximize the softmax probability of the correct row in each group of `lengths` rows."""
    keys, indexes = _index_features(feature_keys)
    weights = np.zeros((len(keys), 1), np.float32)
    _run_ranker_epochs(indexes, np.concatenate(([0], np.cumsum(lengths))), is_correct, weights, *schedule[:3])
    return _prune_features(keys, weights, np.zeros((0, 0), np.float32), schedule.min_weight)


def average_models(models: Sequence[LinearModel]) -> LinearModel:
    """Return the model whose scores are the mean of those of `models`."""
    keys = np.unique(np.concatenate([model.keys for model in models]))
    weights = np.zeros((len(keys) + 1, models[0].weights.shape[1]), np.float32)
    for model in models:
        weights[keys.searchsorted(model.keys)] += model.weights[:-1] / len(models)
    return LinearModel(keys, weights, np.mean([model.transitions for model in models], axis=0))


def _index_features(feature_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    keys, indexes = np.unique(feature_keys.ravel(), return_inverse=True)
    return keys, indexes.astype(np.int32).reshape(feature_keys.shape)


def _prune_features(
    keys: np.ndarray, weights: np.ndarray, transitions: np.ndarray, min_weight: float
) -> LinearModel:
    is_kept = np.abs(weights).max(axis=1) >= min_weight
    return LinearModel(keys[is_kept], np.vstack((weights[is_kept], np.zeros_like(weights[:1]))), transitions)


@njit(cache=True)
def _score_rows(
    indexes: np.ndarray, is_active: np.ndarray, weights: np.ndarray, dropout: float
) -> np.ndarray:
    scores = np.zeros((len(indexes), weights.shape[1]))
    for row in range(len(indexes)):
        for template in range(indexes.shape[1]):
            if is_active[row, template]:
                for label in range(weights.shape[1]):
                    scores[row, label] += weights[indexes[row, template], label] / (1 - dropout)
    return scores


@njit(cache=True)
def _update_weights(
    indexes: np.ndarray,
    is_active: np.ndarray,
    gradients: np.ndarray,
    weights: np.ndarray,
    squared_sums: np.ndarray,
    learning_rate: float,
) -> None:
    for row in range(len(indexes)):
        for label in range(weights.shape[1]):
            gradient = gradients[row, label]
            if abs(gradient) > 1e-3:
                for template in range(indexes.shape[1]):
                    if is_active[row, template]:
                        index = indexes[row, template]
                        squared_sums[index, label] += gradient * gradient
                        weights[index, label] += (
                            learning_rate * gradient / np.sqrt(squared_sums[index, label])
                        )


@njit(cache=True)
def _compute_marginals(
    potentials: np.ndarray, links: np.ndarray, arcs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the expected count of each state by row, and of each transition, by forward-backward."""
    length, edge = potentials.shape
    forward, backward = np.zeros((length, edge)), np.zeros((length, edge))
    forward[0] = links[edge, :edge]
    scales = np.empty(length)
    for row in range(length):
        for arc in range(len(arcs) if row else 0):
            previous, state = arcs[arc, 0], arcs[arc, 1]
            forward[row, state] += forward[row - 1, previous] * links[previous, state]
        forward[row] *= potentials[row]
        scales[row] = forward[row].sum()
        forward[row] /= scales[row]
    backward[-1] = links[:edge, edge] / (forward[-1] * links[:edge, edge]).sum()
    counts = np.zeros(links.shape)
    for row in range(length - 1, 0, -1):
        following = potentials[row] * backward[row] / scales[row]
        for arc in range(len(arcs)):
            previous, state = arcs[arc, 0], arcs[arc, 1]
            outgoing = links[previous, state] * following[state]
            backward[row - 1, previous] += outgoing
            counts[previous, state] += forward[row - 1, previous] * outgoing
    marginals = forward * backward
    counts[edge, :edge] = marginals[0]
    counts[:edge, edge] = marginals[-1]
    return marginals, counts


@njit(cache=True)
def _run_crf_epochs(
    indexes: np.ndarray,
    sequences: Sequences,
    projection: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    epoch_count: int,
    learning_rate: float,
    dropout: float,
) -> None:
    np.random.seed(0)
    squared_sums, transition_squared_sums = np.ones_like(weights), np.ones_like(transitions)
    ends = np.cumsum(sequences.lengths)
    arcs = np.argwhere(np.exp(transitions[:-1, :-1]) > 0)
    for epoch in range(epoch_count):
        rate = learning_rate * min(1.0, 2 * (1 - epoch / epoch_count))
        for sequence in np.random.permutation(len(ends)):
            start, end = ends[sequence] - sequences.lengths[sequence], ends[sequence]
            if start == end:
                continue
            rows = indexes[start:end]
            is_active = np.random.random(rows.shape) >= dropout
            scores = _score_rows(rows, is_active, weights, dropout) @ projection
            potentials, links = np.exp(scores) * sequences.possible_states[start:end], np.exp(transitions)
            expected, expected_counts = _compute_marginals(potentials, links, arcs)
            potentials *= sequences.correct_states[start:end]
            observed, observed_counts = _compute_marginals(potentials, links, arcs)
            gradients = (observed - expected) @ projection.T * sequences.weights[sequence]
            _update_weights(rows, is_active, gradients, weights, squared_sums, rate)
            transition_gradients = (observed_counts - expected_counts) * sequences.weights[sequence]
            transition_squared_sums += transition_gradients**2
            transitions += rate * transition_gradients / np.sqrt(transition_squared_sums)


@njit(cache=True)
def _run_ranker_epochs(
    indexes: np.ndarray,
    offsets: np.ndarray,
    is_correct: np.ndarray,
    weights: np.ndarray,
    epoch_count: int,
    learning_rate: float,
    dropout: float,
) -> None:
    np.random.seed(0)
    squared_sums = np.ones_like(weights)
    for epoch in range(epoch_count):
        rate = learning_rate * min(1.0, 2 * (1 - epoch / epoch_count))
        for group in np.random.permutation(len(offsets) - 1):
            start, end = offsets[group], offsets[group + 1]
            rows = indexes[start:end]
            # Candidates lose the same templates, so that dropout does not reorder them by itself.
            is_active = np.empty(rows.shape, np.bool_)
            is_active[:] = np.random.random(rows.shape[1]) >= dropout
            potentials = np.exp(_score_rows(rows, is_active, weights, dropout))
            gradients = is_correct[start:end].reshape(-1, 1) - potentials / potentials.sum()
            _update_weights(rows, is_active, gradients, weights, squared_sums, rate)
