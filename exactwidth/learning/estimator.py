"""The p-delta rule as a scikit-learn classifier."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exactwidth.learning.committees import Committee
from exactwidth.learning.training.pdelta import train

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("ParallelPerceptron needs scikit-learn: pip install 'exactwidth[learn]'") from error


class ParallelPerceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A majority vote of `units` perceptrons for two classes, trained by the p-delta rule. Ties go to `classes_[1]`.

    `margin_weight` is the rule's μ: how hard an example that is too near a unit's hyperplane pushes it away. The best
    of `restarts` runs of `epochs` batch steps is kept. Features need no scaling.

    After `fit`, unit i votes for `classes_[1]` where `coef_[i] @ x + intercept_[i] >= 0`, and `committee_` is the same
    classifier as a `Committee`, for exact margins and bounds.
    """

    def __init__(
        self,
        units: int = 3,
        *,
        epochs: int = 200,
        restarts: int = 5,
        learning_rate: float = 2.0,
        margin_weight: float = 1.0,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.units = units
        self.epochs = epochs
        self.restarts = restarts
        self.learning_rate = learning_rate
        self.margin_weight = margin_weight
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> ParallelPerceptron:
        settings = self.get_params()
        random = np.random.default_rng(check_random_state(settings.pop("random_state")).randint(2**31 - 1))
        for name in ("units", "epochs", "restarts"):
            if not isinstance(settings[name], Integral) or int(settings[name]) < 1:
                raise ValueError(f"{name} must be a positive integer, not {settings[name]!r}")
        for name in ("learning_rate", "margin_weight"):
            if not isinstance(settings[name], Real) or not 0 < float(settings[name]) < np.inf:
                raise ValueError(f"{name} must be a positive number, not {settings[name]!r}")
        examples, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) == 1:
            raise ValueError("y has only one class, and a committee needs two")
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported. For more classes, use OneVsRestClassifier.")
        trained = train(examples, labels == self.classes_[1], random, **settings)
        self.coef_, self.intercept_ = trained.weights, -trained.thresholds
        return self

    @property
    def committee_(self) -> Committee:
        check_is_fitted(self)
        return Committee.of_perceptrons(self.coef_, -self.intercept_)

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """The votes for `classes_[1]` less the votes against it. A tie, which it wins, counts as 1/2."""
        check_is_fitted(self)
        votes = self.committee_.votes(validate_data(self, X, dtype=np.float64, reset=False))
        lead = 2.0 * votes.sum(axis=1) - votes.shape[1]
        return np.where(lead == 0, 0.5, lead)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        won = self.decision_function(X) > 0
        return np.asarray(self.classes_[won.astype(np.intp)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
