"""Fits the Gaussian mixtures that turn the network's embedding into a class."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray
from scipy.linalg import eigh
from sklearn.mixture import GaussianMixture

from burble.hearing.adaptation import SHARPNESS_ONE
from burble.hearing.layout import MODEL
from burble_core._core import lib
from tools.train.learning import Weights, surprise

STEPS_PER_CLASS = 20_000
SHARPENING_UPDATES = 1500
TRAINED = lib.COMPONENTS - 1  # the last is kept for enrolment, and until then repeats the first


def _by_class(embeddings: NDArray, allowed: NDArray) -> list[NDArray]:
    return [embeddings[allowed == 1 << number] for number in range(lib.CLASSES)]


def whiten(weights: Weights, embeddings: NDArray, allowed: NDArray) -> Weights:
    """Turns the embedding to Fisher's axes, where diagonal Gaussians fit it best."""
    within = np.mean([np.cov(group.T) for group in _by_class(embeddings, allowed)], axis=0)
    axes = eigh(np.cov(embeddings.T), within)[1][:, ::-1]
    matrix, bias = weights["exit"].copy(), weights["exit_bias"].copy()
    # Halved, to leave the int8 layer's gains and the activations room.
    matrix[:, :-1] = matrix[:, :-1] @ axes / 2
    bias[:-1] = (bias[:-1] - embeddings.mean(axis=0)) @ axes / 2
    return weights | {"exit": matrix, "exit_bias": bias}


def _scores(mixtures: Weights, embeddings: Any) -> Any:
    deviations = (embeddings[:, None, None] - mixtures["means"]) * jnp.exp(-mixtures["log_spreads"])
    densities = -(deviations**2 / 2 + mixtures["log_spreads"]).sum(axis=-1)
    return (densities + mixtures["log_weights"]).max(axis=-1)


def _sharpen(mixtures: Weights, embeddings: NDArray, allowed: NDArray, seed: int) -> Weights:
    """Moves the Gaussians to tell the classes apart, while they still describe their own."""

    def loss(mixtures: Weights, embeddings: Any, allowed: Any) -> Any:
        scores = _scores(mixtures | {"log_weights": normalized(mixtures)}, embeddings)
        error = surprise(scores, allowed)
        return (error + 0.02 * (error - jax.nn.logsumexp(scores, -1))).mean()

    def normalized(mixtures: Weights) -> Any:
        return jax.nn.log_softmax(mixtures["log_weights"], axis=(0, 1))

    optimizer = optax.adam(optax.linear_schedule(0.01, 0, SHARPENING_UPDATES))
    state, random = optimizer.init(mixtures), np.random.default_rng(seed)

    @jax.jit
    def update(mixtures: Weights, state: Any, *batch: Any) -> tuple[Weights, Any]:
        changes, state = optimizer.update(jax.grad(loss)(mixtures, *batch), state)
        return optax.apply_updates(mixtures, changes), state

    for _ in range(SHARPENING_UPDATES):
        batch = random.integers(len(allowed), size=1024)
        mixtures, state = update(mixtures, state, embeddings[batch], allowed[batch])
    return mixtures | {"log_weights": normalized(mixtures)}


def fit(embeddings: NDArray, allowed: NDArray, seed: int) -> NDArray:
    random, groups = np.random.default_rng(seed), _by_class(embeddings, allowed)
    fitted = [
        GaussianMixture(TRAINED, covariance_type="diag", reg_covar=0.02, random_state=seed)
        .fit(random.permutation(group)[:STEPS_PER_CLASS])
        for group in groups
    ]  # fmt: skip
    mixtures = {
        "means": np.array([one.means_ for one in fitted]),
        "log_spreads": np.log([one.covariances_ for one in fitted]) / 2,
        "log_weights": np.log(
            [one.weights_ * len(g) for one, g in zip(fitted, groups, strict=True)]
        ),
    }
    sharpened = _sharpen(mixtures, embeddings, allowed, seed)
    mixtures = {name: value[:, [*range(TRAINED), 0]] for name, value in sharpened.items()}
    rounded = np.zeros(MODEL["mixtures"].shape, MODEL["mixtures"].base)
    rounded["means"] = np.round(mixtures["means"] * lib.FEATURE_ONE)
    rounded["sharpness"] = np.round(SHARPNESS_ONE * np.exp(-mixtures["log_spreads"]))
    heights = mixtures["log_weights"] - mixtures["log_spreads"].sum(axis=-1)
    rounded["log_weight"] = np.round(heights * lib.SCORE_ONE)
    return rounded
