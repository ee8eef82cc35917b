// The routine under test.
function descend(xs, ys, w, b, alpha, steps) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  for (let step = 0; step < steps; step++) {
    const errors = xs.map((x, i) => x.reduce((sum, xj, j) => sum + w[j] * xj, b) - ys[i]);
    w = w.map((wj, j) => wj - alpha * mean(errors.map((error, i) => error * xs[i][j])));
    b -= alpha * mean(errors);
  }
  return [...w, b];
}

// The glue.
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [operation, ...words] = line.trim().split(/\s+/);
  if (operation !== "descend") return console.log("gdref: unsupported");
  const [m, n, alpha, steps, ...numbers] = words.map(Number);
  const w = numbers.splice(0, n), b = numbers.shift(), xs = [], ys = [];
  for (let i = 0; i < m; i++) {
    xs.push(numbers.splice(0, n));
    ys.push(numbers.shift());
  }
  console.log("gdref:", descend(xs, ys, w, b, alpha, steps).join(" "));
});
