// KaTeX, for the excerpts that previews and search results quote as TeX.
import katex from "katex";
import {make, meta} from "./site.js";

// As `tied` in publish/site/katex.py does: the last piece stays with its punctuation.
function tie(formula) {
  const mark = formula.nextSibling?.nodeValue?.match(/^[.,;:)?]+/)?.[0];
  if (!mark) return;
  const last = make("span", {className: "katex", ariaHidden: true}, formula.querySelector(".katex-html").lastChild);
  formula.nextSibling.deleteData(0, mark.length);
  formula.append(make("span", {className: "tied"}, last, mark));
}

// Each `.math` element ends in its TeX, as \(…\) or \[…\].
function typeset(within) {
  for (const formula of within.querySelectorAll(".math")) {
    const tex = formula.lastChild, holder = make("span"), displayMode = formula.localName === "div";
    const options = {displayMode, macros: JSON.parse(meta("macros")), strict: false};
    katex.render(tex.data.trim().slice(2, -2), holder, options);
    tex.replaceWith(holder.firstChild);
    if (!displayMode) tie(formula);
  }
}

(globalThis.bookData ??= {})["_static/typeset.js"] = typeset;
