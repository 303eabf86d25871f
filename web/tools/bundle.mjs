// Writes dist/static, which every site has, and dist/python, for a site with exercises.
import {cpSync, readdirSync, readFileSync, writeFileSync} from "node:fs";
import {build} from "esbuild";

const shared = {bundle: true, minify: true, target: "es2022", logLevel: "warning", metafile: true};

// Classic scripts, since a page that is opened from disk cannot load a module.
const scripts = await build({
  ...shared,
  entryPoints: ["book", "editor", "search", "typeset"].map(name => `src/${name}.js`),
  outdir: "dist/static",
});

await build({
  ...shared,
  entryPoints: ["styles/book.css"],
  outdir: "dist/static",
  assetNames: "fonts/[name]",
  loader: {".woff2": "file", ".woff": "empty", ".ttf": "empty"},
});

const [numpy] = readdirSync("node_modules/.wheels");
await build({
  ...shared,
  entryPoints: ["src/exercise/worker.js"],
  outdir: "dist/python",
  format: "esm",
  external: ["./pyodide.js"],
  define: {NUMPY: JSON.stringify(numpy)},
});
cpSync(`node_modules/.wheels/${numpy}`, `dist/python/${numpy}`);
for (const name of ["pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]) {
  cpSync(`node_modules/pyodide/${name}`, `dist/python/${name}`);
}
cpSync("node_modules/pyodide/pyodide.mjs", "dist/python/pyodide.js");

// The licences of the bundled packages ask that their text go with them.
const folders = Object.keys(scripts.metafile.inputs)
  .flatMap(file => file.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const notices = [...new Set(folders)].sort().map(folder => {
  const file = readdirSync(folder).find(name => /^licen[cs]e/i.test(name));
  return `${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
const python = "Pyodide is under the Mozilla Public License 2.0, and Python under the PSF License."
  + " Their sources are at https://github.com/pyodide/pyodide. NumPy's licence is in its wheel.\n";
writeFileSync("dist/static/licences.txt", [...notices, python].join("\n---\n\n"));
