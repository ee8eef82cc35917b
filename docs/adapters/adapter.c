#include <stdio.h>
#include <string.h>

#ifndef REAL
#define REAL double
#endif

/* The routine under test. theta is w_1..w_n, b. A row is x_1..x_n, y. */
static void descend(int m, int n, REAL rows[m][n + 1], REAL theta[], REAL alpha, int steps) {
    while (steps-- > 0) {
        REAL sums[n + 1];
        memset(sums, 0, sizeof sums);
        for (int i = 0; i < m; i++) {
            REAL error = theta[n] - rows[i][n];
            for (int j = 0; j < n; j++) error += theta[j] * rows[i][j];
            for (int j = 0; j < n; j++) sums[j] += error * rows[i][j];
            sums[n] += error;
        }
        for (int j = 0; j <= n; j++) theta[j] -= alpha * sums[j] / m;
    }
}

/* The glue. */
int main(void) {
    char operation[32];
    int m, n, steps;
    double alpha, value;
    while (scanf("%31s %d %d %lf %d", operation, &m, &n, &alpha, &steps) == 5) {
        REAL table[m + 1][n + 1]; /* theta, then the rows */
        for (int i = 0; i <= m; i++)
            for (int j = 0; j <= n; j++) {
                if (scanf("%lf", &value) != 1) return 1;
                table[i][j] = value;
            }
        printf("gdref:");
        if (strcmp(operation, "descend") == 0) {
            descend(m, n, table + 1, table[0], alpha, steps);
            for (int j = 0; j <= n; j++) printf(" %.17g", table[0][j]);
        } else {
            printf(" unsupported");
        }
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
