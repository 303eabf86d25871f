// Answers each line [tex, display, macros] with a line {html} or {error}, for the build.
import {createInterface} from "node:readline";
import katex from "katex";

for await (const line of createInterface({input: process.stdin})) {
  const [tex, displayMode, macros] = JSON.parse(line);
  try {
    // Marks each place where a line may break, for styles/formulas.css.
    const html = katex.renderToString(tex, {displayMode, macros, strict: false})
      .replaceAll(/(?<=<\/span>)(?=<span class="katex-base">)/g, displayMode ? "" : "<i></i>");
    console.log(JSON.stringify({html}));
  } catch (error) {
    console.log(JSON.stringify({error: `${error.rawMessage ?? error.message}: ${tex}`}));
  }
}
