// Vendor the core into Pyodide and run the self-check. The argument is where npm put pyodide.
const fs = require("fs");
const { loadPyodide } = require(require.resolve("pyodide", { paths: [process.argv[2]] }));

loadPyodide()
  .then((pyodide) => {
    pyodide.FS.mkdir("gdref");
    for (const name of fs.readdirSync("gdref"))
      if (name.endsWith(".py") && name !== "__main__.py")
        pyodide.FS.writeFile(`gdref/${name}`, fs.readFileSync(`gdref/${name}`));
    pyodide.FS.writeFile("selfcheck.py", fs.readFileSync("tests/selfcheck.py"));
    pyodide.runPython("import selfcheck, sys; print(sys.platform, sys.version); selfcheck.run()");
  })
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
