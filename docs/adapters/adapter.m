1;  % a script, not a function file

% The routine under test. X has a first column of ones, so theta is [b; w].
function theta = gradient_descent(X, y, theta, alpha, steps)
  for step = 1:steps
    theta = theta - alpha * X' * (X * theta - y) / length(y);
  end
end

% The glue. It reads with scanf, as fgetl would wait for the next request.
while true
  [operation, m, n, alpha, steps, count] = scanf("%s %d %d %f %d", "C");
  if count < 5
    break
  end
  table = scanf("%f", [n + 1, m + 1])';  % w and b, then the rows
  if strcmp(operation, "descend")
    X = [ones(m, 1), table(2:end, 1:n)];
    theta = gradient_descent(X, table(2:end, end), table(1, [end, 1:n])', alpha, steps);
    printf("gdref:%s\n", sprintf(" %.17g", theta([2:end, 1])));
  else
    printf("gdref: unsupported\n");
  end
  fflush(stdout);
end
