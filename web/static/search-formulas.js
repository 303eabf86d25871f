// Sphinx quotes a match as plain text, which shows raw TeX and may end inside a formula.
// So each formula stands as one private-use character while the quotation is cut out.
addEventListener("DOMContentLoaded", () => {
  const summarise = Search.makeSearchSummary;
  Search.makeSearchSummary = (html, ...rest) => {
    const page = new DOMParser().parseFromString(html, "text/html"), formulas = [];
    page.querySelectorAll(".site-only, .eqno").forEach(tag => tag.remove());
    const article = page.querySelector("article");
    for (const tag of article.querySelectorAll(".math")) {
      const formula = document.createElement("span");
      formula.className = "math nohighlight";
      formula.textContent = `\\(${tag.textContent.trim().slice(2, -2)}\\)`;
      tag.replaceWith(String.fromCharCode(0xe000 + formulas.length));
      formulas.push(tag.localName === "span" ? formula : "…");
    }
    const summary = summarise(`<div role="main">${article.innerHTML}</div>`, ...rest);
    if (!summary) return summary;
    const pieces = summary.textContent.split(/([\ue000-\uf8ff])/);
    const restore = piece => formulas[piece.charCodeAt(0) - 0xe000];
    summary.replaceChildren(...pieces.map((p, i) => i % 2 ? restore(p) : p));
    const {startup} = MathJax;
    startup.promise = startup.promise.then(() => MathJax.typesetPromise([summary]));
    return summary;
  };
});
