"""The scikit-learn models that curvegp is compared with."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.model_selection import GridSearchCV

from tests.bench.curves import Array, curves_of

Z_95 = 1.959963984540054
# The flags with which curvegp trains the model of fit_gp.
SINGLE_KERNEL = ("--model", "curve", "--kernel", "se", "--preprocess", "raw")


def fit_gp(x: Array, y: Array) -> Any:
    """One squared-exponential kernel and noise, by maximum likelihood from one start."""
    spread = np.sqrt(x.var(axis=0).sum())
    lengthscale = RBF(2 * spread, (spread / 100, spread * 1e4))
    kernel = ConstantKernel(5, (1e-3, 1e7)) * lengthscale + WhiteKernel(0.1, (1e-7, 10))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)


def fit_table(path: Path, target: str) -> Any:
    table = pandas.read_csv(path)
    return fit_gp(curves_of(table), table[target].to_numpy())


def fit_pls(x: Array, y: Array) -> Any:
    """Partial least squares, with up to ten components chosen by five-fold validation."""
    most = min(10, np.linalg.matrix_rank(x - x.mean(axis=0), tol=1e-8))
    choices = {"n_components": range(1, most + 1)}
    search = GridSearchCV(PLSRegression(scale=False), choices, scoring="neg_mean_squared_error")
    return search.fit(x, y)
