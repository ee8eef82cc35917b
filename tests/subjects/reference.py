"""gdref as a subject of its own suite."""

import os

import gdref

CONVENTION = os.environ.get("SUBJECT_CONVENTION", "half_mse")
UPDATE = os.environ.get("SUBJECT_UPDATE", "simultaneous")

predict = gdref.predict


def cost(**given):
    return gdref.cost(**given, convention=CONVENTION)


def gradient(**given):
    return gdref.gradient(**given, convention=CONVENTION)


def descend(**given):
    run = gdref.descend(**given, convention=CONVENTION, update=UPDATE)
    return run.w, run.b


def least_squares(xs, ys):
    line = gdref.least_squares(xs, ys)
    return line.w, line.b


def z_score(xs):
    return gdref.z_score(xs).transform(xs)


def min_max(xs):
    return gdref.min_max(xs).transform(xs)


def mean_normalization(xs):
    return gdref.mean_normalization(xs).transform(xs)
