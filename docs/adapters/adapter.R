# The routine under test. X has a first column of ones, so theta is c(b, w).
gradient_descent <- function(X, y, theta, alpha, steps) {
  for (step in seq_len(steps)) {
    theta <- theta - alpha * drop(t(X) %*% (X %*% theta - y)) / length(y)
  }
  theta
}

# The glue.
requests <- file("stdin", open = "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  words <- strsplit(line, " ")[[1]]
  if (words[1] == "descend") {
    numbers <- as.numeric(words[-1])
    n <- numbers[2]
    table <- matrix(numbers[-(1:4)], ncol = n + 1, byrow = TRUE) # w and b, then the rows
    X <- cbind(1, table[-1, 1:n, drop = FALSE])
    theta <- gradient_descent(X, table[-1, n + 1], table[1, c(n + 1, 1:n)], numbers[3], numbers[4])
    cat("gdref:", sprintf("%.17g", c(theta[-1], theta[1])), "\n")
  } else {
    cat("gdref: unsupported\n")
  }
  flush(stdout())
}
