// KaTeX, for the excerpts that previews and search results quote as TeX.
import katex from "katex";
import {meta} from "./site.js";

function typeset(tex, element, displayMode = false) {
  katex.render(tex, element, {displayMode, macros: JSON.parse(meta("macros")), strict: false});
  return element;
}

(globalThis.bookData ??= {})["_static/typeset.js"] = typeset;
