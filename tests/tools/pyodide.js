// Vendor the core into Pyodide and run the self-check on it.
// The arguments are where npm put pyodide, and then any files from `gdref vendor` to check too.
const fs = require("fs");
const path = require("path");
const [home, ...files] = process.argv.slice(2);
const { loadPyodide } = require(require.resolve("pyodide", { paths: [home] }));

loadPyodide()
  .then((pyodide) => {
    pyodide.FS.mkdir("gdref");
    for (const name of fs.readdirSync("gdref"))
      if (name.endsWith(".py") && name !== "__main__.py")
        pyodide.FS.writeFile(`gdref/${name}`, fs.readFileSync(`gdref/${name}`));
    for (const file of ["tests/selfcheck.py", ...files])
      pyodide.FS.writeFile(path.basename(file), fs.readFileSync(file));
    pyodide.runPython("import selfcheck, sys; print(sys.platform, sys.version); selfcheck.run()");
    for (const file of files) pyodide.runPython(`selfcheck.run("${path.basename(file, ".py")}")`);
  })
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
