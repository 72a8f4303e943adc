"""The marginal likelihood and its gradient, beside scikit-learn and bare LAPACK."""

from collections.abc import Iterator

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from tests.bench.measure import Comparison, google_benchmarks, seconds_per_call


def run() -> Iterator[Comparison]:
    ours = {name: result["seconds"] for name, result in google_benchmarks("likelihood").items()}

    random = np.random.default_rng(0)
    kernel = ConstantKernel() * RBF(np.full(20, 12.0)) + WhiteKernel(0.05)
    peer = GaussianProcessRegressor(kernel, optimizer=None)
    peer.fit(random.normal(size=(1000, 20)), random.normal(size=1000))
    yield Comparison(
        "Likelihood and gradient, 1,000 curves, 20 length scales",
        ours["Likelihood/ard/1000"],
        "scikit-learn",
        seconds_per_call(lambda: peer.log_marginal_likelihood(kernel.theta, eval_gradient=True)),
        target=15,
    )
    yield Comparison(
        "Likelihood and gradient, 2,000 curves, one length scale",
        ours["Likelihood/isotropic/2000"],
        "dpotrf + dpotri alone",
        ours["FactorAndInvert/2000"],
        target=1 / 1.25,
    )
