import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from exactwidth.learning import ParallelPerceptron

CORNERS, PARITY = [[0, 0], [0, 1], [1, 0], [1, 1]], ["even", "odd", "odd", "even"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    outcomes = check_estimator(ParallelPerceptron(epochs=40, restarts=1))
    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40


@pytest.mark.parametrize("seed", range(3))
def test_three_units_learn_parity_and_one_cannot(seed):
    assert ParallelPerceptron(random_state=seed).fit(CORNERS, PARITY).predict(CORNERS).tolist() == PARITY
    assert ParallelPerceptron(1, random_state=seed).fit(CORNERS, PARITY).score(CORNERS, PARITY) <= 0.75


def test_breast_cancer_accuracy():
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_val_score(ParallelPerceptron(random_state=0), *load_breast_cancer(return_X_y=True), cv=folds)
    assert scores.mean() >= 0.95


def test_the_committee_is_the_fitted_classifier_in_the_given_coordinates():
    examples = np.array(CORNERS) * [1000, 0.001] + [5000, 7]
    model = ParallelPerceptron(4, random_state=0).fit(np.c_[examples, [3] * 4], PARITY)
    assert model.committee_.margins(np.c_[examples, [3] * 4], [0, 1, 1, 0]).sample_error == 0


def test_bad_settings():
    with pytest.raises(ValueError, match="units must be a positive integer"):
        ParallelPerceptron(0).fit(CORNERS, PARITY)
