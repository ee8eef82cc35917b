/* Runs the header from `gdref vectors --format c`. It needs no parser and no heap. */
#include <stdio.h>

#include "gdref_vectors.h"

/* The routines under test. theta is w_1..w_n, b. */
static gdref_real predict(int n, const gdref_real x[], const gdref_real theta[]) {
    gdref_real sum = theta[n];
    for (int j = 0; j < n; j++) sum += theta[j] * x[j];
    return sum;
}

static void step(int m, int n, const gdref_real xs[], const gdref_real ys[], gdref_real theta[],
                 gdref_real alpha) {
    gdref_real sums[GDREF_MAX_FEATURES + 1] = {0};
    for (int i = 0; i < m; i++) {
        gdref_real error = predict(n, xs + i * n, theta) - ys[i];
        for (int j = 0; j < n; j++) sums[j] += error * xs[i * n + j];
        sums[n] += error;
    }
    for (int j = 0; j <= n; j++) theta[j] -= alpha * sums[j] / m;
}

/* The glue. It fills in the results, or returns 0 for an operation that is not offered. */
static int answer(const gdref_case *c, gdref_real results[]) {
    gdref_real theta[GDREF_MAX_FEATURES + 1];
    for (int j = 0; j < c->n; j++) theta[j] = c->w[j];
    theta[c->n] = c->b;
    switch (c->operation) {
    case GDREF_PREDICT:
        for (int i = 0; i < c->m; i++) results[i] = predict(c->n, c->xs + i * c->n, theta);
        return 1;
    case GDREF_DESCEND:
        for (int k = 0; k < c->steps; k++) step(c->m, c->n, c->xs, c->ys, theta, c->alpha);
        for (int j = 0; j <= c->n; j++) results[j] = theta[j];
        return 1;
    default:
        return 0;
    }
}

static int agrees(const gdref_case *c, const gdref_real results[]) {
    for (int k = 0; k < c->count; k++) {
        gdref_real error = results[k] - c->expected[k];
        /* Written so that NaN fails. */
        if (!(-c->allowed_error[k] <= error && error <= c->allowed_error[k])) return 0;
    }
    return 1;
}

int main(void) {
    static gdref_real results[GDREF_MAX_RESULTS];
    int passed = 0, failed = 0;
    for (const gdref_case *c = gdref_cases; c < gdref_cases + GDREF_CASE_COUNT; c++) {
        if (!answer(c, results)) continue;
        if (agrees(c, results)) {
            passed++;
        } else {
            failed++;
            printf("failed %s (%s)\n", c->id, c->clause);
        }
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failed, GDREF_CASE_COUNT - passed - failed);
    return failed > 0 || passed == 0;
}
