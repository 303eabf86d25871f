// Answers each line [tex, display, macros] with a line {html} or {error}, for the build.
import {createInterface} from "node:readline";
import katex from "katex";

for await (const line of createInterface({input: process.stdin})) {
  const [tex, displayMode, macros] = JSON.parse(line);
  try {
    const html = katex.renderToString(tex, {displayMode, macros, strict: false});
    console.log(JSON.stringify({html}));
  } catch (error) {
    console.log(JSON.stringify({error: `${error.rawMessage ?? error.message}: ${tex}`}));
  }
}
