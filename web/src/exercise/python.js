// Gives work to the worker, one piece at a time. A static host cannot let a page interrupt
// Python, so one that runs on is ended, and the next piece starts another.
import {ROOT} from "../site.js";

// Seconds for each step. A check stops a loop sooner by itself, and can then name the line.
const LIMITS = {code: 10, check: 20};
let worker = null, queue = Promise.resolve();

function attempt(request, {signal, onstep, onoutput}) {
  return new Promise(resolve => {
    let timer, begun = false;
    const finish = result => {
      clearTimeout(timer);
      signal.onabort = null;
      resolve(result);
    };
    const end = result => {
      worker.terminate();
      worker = null;
      finish(result);
    };
    const broke = why => end(begun
      ? {error: `Python crashed, perhaps for want of memory. ${why}`}
      : {obstacle: `Python could not be loaded. Try again when you are online. ${why}`});

    if (signal.aborted) return finish({obstacle: "Stopped."});
    onstep(worker ? "code" : "load");
    worker ??= new Worker(new URL("_python/worker.js", ROOT), {type: "module"});
    signal.onabort = () => end({obstacle: "Stopped."});
    worker.onerror = event => broke(event.message ?? "");
    worker.onmessage = ({data}) => {
      if (data.result) finish(data.result);
      else if (data.crash) broke(data.crash.trim().split("\n").at(-1));
      else if (data.output) onoutput(data.output);
      else if (data.step) {
        const seconds = LIMITS[data.step];
        const error = `It was stopped after ${seconds} seconds. Is there a loop that never ends?`;
        begun = true;
        onstep(data.step);
        clearTimeout(timer);
        timer = setTimeout(end, 1000 * seconds, {error});
      }
    };
    worker.postMessage(request);
  });
}

// The result has any of: reports, an error of the reader's, a missing library, an obstacle.
export function runPython(request, listeners) {
  if (location.protocol === "file:") {
    const obstacle = "A browser will not start Python in a page that is opened from disk. Run"
      + " “make serve” in the book's folder, or “python -m http.server” in the site's. To take"
      + " your answers there, export them here.";
    return Promise.resolve({obstacle, elsewhere: true});
  }
  return (queue = queue.then(() => attempt(request, listeners)));
}
