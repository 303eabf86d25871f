// Python, away from the page. It says {step}, {output} and at last {result} or {crash}.
import {loadPyodide} from "./pyodide.js";

async function download(name, options) {
  const response = await fetch(new URL(name, import.meta.url), options);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

async function start() {
  const [pyodide, ...archives] = await Promise.all([
    loadPyodide({indexURL: new URL(".", import.meta.url).href}),
    download(NUMPY),
    download("mathofml.zip", {cache: "no-cache"}), // a corrected check must arrive
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", {extractDir});
  pyodide.setStdin({error: true});
  return pyodide.pyimport("workbench").attempt;
}

const started = start();

onmessage = async ({data}) => {
  try {
    const attempt = await started;
    const result = attempt(JSON.stringify(data), (kind, text) => postMessage({[kind]: text}));
    postMessage({result: JSON.parse(result)});
  } catch (error) {
    postMessage({crash: String(error.message ?? error)});
  }
};
