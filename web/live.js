// Added to each page by `make serve`, and no part of the published site.
// It shows the build's error, and reloads the page at the same place when it changes.
(() => {
  const version = document.currentScript.dataset.version;
  const stored = `place ${location.pathname}`;
  const blocks = () => [
    ...document.querySelectorAll("article :is(h1, h2, h3, h4, p, li, pre, figure, div.math)"),
  ];
  const folds = () => [...document.querySelectorAll("article details")];
  // A block's words are the same before and after its formulas are typeset.
  const words = block => [...block.childNodes].map(node => node.nodeValue ?? "").join("").trim();

  // The blocks in view, since the edit may have changed any one of them.
  function remember() {
    const seen = blocks()
      .map((block, index) => ({block, index, box: block.getBoundingClientRect()}))
      .filter(({block, box}) => block.checkVisibility() && box.bottom > 0 && box.top < innerHeight)
      .map(({block, index, box}) => ({index, words: words(block), top: box.top}));
    const open = folds().map(fold => fold.open);
    sessionStorage.setItem(stored, JSON.stringify({seen: scrollY ? seen : [], open}));
    history.scrollRestoration = "manual";
  }

  function goBack(seen) {
    const all = blocks(), texts = all.map(words);
    const unique = ({words}) => words && texts.filter(text => text === words).length === 1;
    const same = seen.find(unique), mark = same ?? seen[0];
    const block = same ? all[texts.indexOf(same.words)] : all[mark?.index];
    if (!block) return;
    scrollBy({top: block.getBoundingClientRect().top - mark.top, behavior: "instant"});
  }

  // A chapter's formulas take seconds, so those in view come first.
  async function typesetInTurn(seen) {
    const near = formula => Math.abs(formula.getBoundingClientRect().top) < 2 * innerHeight;
    goBack(seen);
    await MathJax.typesetPromise([...document.querySelectorAll(".math")].filter(near));
    goBack(seen);
    await new Promise(painted => setTimeout(painted, 200));
    await MathJax.startup.defaultPageReady();
    goBack(seen);
  }

  async function restore() {
    const place = JSON.parse(sessionStorage.getItem(stored));
    if (!place) return;
    sessionStorage.removeItem(stored);
    if (folds().length === place.open.length) {
      folds().forEach((fold, index) => { fold.open = place.open[index]; });
    }
    goBack(place.seen);
    if (window.MathJax) MathJax.startup = {pageReady: () => typesetInTurn(place.seen)};
    await new Promise(loaded => addEventListener("load", loaded));
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    goBack(place.seen);
    history.scrollRestoration = "auto";
  }

  const panel = document.createElement("pre");
  panel.id = "build-error";
  panel.hidden = true;
  panel.setAttribute("role", "alert");
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 9999; margin: 0;
    max-height: 45vh; overflow: auto; padding: 1em; white-space: pre-wrap; font-size: 14px;
    border: 0; border-radius: 0; background: #7a1010; color: white`;
  document.body.append(panel);

  function show(error) {
    if (panel.textContent !== error) panel.textContent = error;
    panel.hidden = !error;
  }

  async function follow() {
    try {
      const response = await fetch(`/_live.json?page=${encodeURIComponent(location.pathname)}`);
      const news = await response.json();
      show(news.error);
      if (news.version !== version && !news.error) {
        remember();
        location.reload();
        return;
      }
    } catch {
      show("The server has stopped. Start it again with: make serve");
    }
    setTimeout(follow, document.hidden ? 2000 : 150);
  }

  restore().then(follow);
})();
