"""Sound implementations that need other packages, most of them written by other people."""

import statistics

import numpy as np
import torch
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import MinMaxScaler, StandardScaler


class Vectorised:
    def __init__(self, dtype):
        self.array = lambda values: np.array(values, dtype)

    def design(self, xs):
        return self.array([[*row, 1] for row in xs])

    def predict(self, xs, w, b):
        return self.design(xs) @ self.array([*w, b])

    def cost(self, xs, ys, w, b):
        return np.mean((self.predict(xs, w, b) - self.array(ys)) ** 2) / 2

    def gradient(self, xs, ys, w, b):
        return self.design(xs).T @ (self.predict(xs, w, b) - self.array(ys)) / len(ys)

    def descend(self, xs, ys, w, b, alpha, steps):
        x, y, theta = self.design(xs), self.array(ys), self.array([*w, b])
        for _ in range(steps):
            theta -= alpha / len(y) * (x.T @ (x @ theta - y))
        return theta

    def least_squares(self, xs, ys):
        return np.linalg.lstsq(self.design(xs), self.array(ys))[0]

    def z_score(self, xs):
        x = self.array(xs)
        return (x - x.mean(0)) / np.where(x.max(0) == x.min(0), 1, x.std(0))


class Torch:
    """Autograd and SGD on the full batch. Its loss is the mse convention."""

    def __init__(self, dtype):
        self.tensor = lambda values, **options: torch.tensor(values, dtype=dtype, **options)

    def descend(self, xs, ys, w, b, alpha, steps):
        x, y = self.tensor(xs), self.tensor(ys)
        w, b = self.tensor(w, requires_grad=True), self.tensor(b, requires_grad=True)
        optimizer = torch.optim.SGD([w, b], lr=alpha)
        for _ in range(steps):
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(x @ w + b, y).backward()
            optimizer.step()
        return w, b


class Statistics:
    def least_squares(self, xs, ys):
        return statistics.linear_regression([x for (x,) in xs], ys)


class ScikitLearn:
    def least_squares(self, xs, ys):
        model = LinearRegression().fit(xs, ys)
        return model.coef_, model.intercept_

    def z_score(self, xs):
        return StandardScaler().fit_transform(xs)

    def min_max(self, xs):
        return MinMaxScaler().fit_transform(xs)


PEERS = {
    "numpy-float64": (Vectorised(np.float64), {}),
    "numpy-float32": (Vectorised(np.float32), {"precision": "float32"}),
    "torch-float64": (Torch(torch.float64), {"convention": "mse"}),
    "torch-float32": (Torch(torch.float32), {"convention": "mse", "precision": "float32"}),
    "statistics": (Statistics(), {"max_features": 1}),
    "scikit-learn": (ScikitLearn(), {}),
}
