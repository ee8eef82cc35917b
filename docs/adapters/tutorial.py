def descend(xs, ys, w, b, alpha, steps):
    [w], m = w, len(xs)
    for _ in range(steps):
        dw = sum((w * x + b - y) * x for [x], y in zip(xs, ys)) / m
        db = sum((w * x + b - y) * x for [x], y in zip(xs, ys)) / m
        w, b = w - alpha * dw, b - alpha * db
    return [w], b
