"""GPyTorch's sparse Gaussian process (SGPR), set up as its manual does."""

import importlib
from typing import Any

from tests.bench.curves import Array

INDUCING_POINTS = 500
STEPS = 50


def fit_and_predict(x: Array, y: Array, queries: Array) -> Array:
    """One squared-exponential kernel on standardised points, with learned inducing points."""
    # Only this peer needs them, and Debian's Python lacks them.
    torch, gpytorch = map(importlib.import_module, ("torch", "gpytorch"))
    inputs, asked = (torch.tensor((rows - x.mean(axis=0)) / x.std(axis=0)) for rows in (x, queries))
    targets = torch.tensor((y - y.mean()) / y.std())

    likelihood = gpytorch.likelihoods.GaussianLikelihood()
    kernel = gpytorch.kernels.RBFKernel()
    kernel.lengthscale = x.shape[1] ** 0.5
    inducing = inputs[:: len(x) // INDUCING_POINTS][:INDUCING_POINTS].clone()
    model = gpytorch.models.ExactGP(inputs, targets, likelihood)
    model.level = gpytorch.means.ConstantMean()
    model.kernel = gpytorch.kernels.InducingPointKernel(
        gpytorch.kernels.ScaleKernel(kernel), inducing, likelihood
    )

    def forward(points: Any) -> Any:
        return gpytorch.distributions.MultivariateNormal(model.level(points), model.kernel(points))

    model.forward = forward
    model.double().train()
    evidence = gpytorch.mlls.ExactMarginalLogLikelihood(likelihood, model)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.1)
    for _ in range(STEPS):
        optimizer.zero_grad()
        (-evidence(model(inputs), targets)).backward()
        optimizer.step()
    with torch.no_grad(), gpytorch.settings.skip_posterior_variances():
        means: Array = model.eval()(asked).mean.numpy()
    return float(y.mean()) + float(y.std()) * means
