// A formula that is cut off can read as a whole one that is false. So each cut is marked.
// Tables are watched too, since the theme measures them before their formulas have a font.

const BOXES = ".katex-display, .pst-scrollable-table-container";
const COMMA = 10; // pixels, for the punctuation after a formula

function measure(box) {
  const left = box.scrollLeft > 1, right = box.scrollWidth - box.clientWidth - box.scrollLeft > 2;
  return [box, left, right];
}

function mark([box, left, right]) {
  box.classList.toggle("cut-left", left);
  box.classList.toggle("cut-right", right);
  if (left || right) box.tabIndex = 0; // so that the keyboard can scroll it
  else box.removeAttribute("tabindex");
}

const watcher = new ResizeObserver(entries => {
  entries.map(({target}) => measure(target.closest(BOXES))).forEach(mark);
});

export function markCutFormulas(within) {
  for (const box of within.querySelectorAll(BOXES)) {
    watcher.observe(box);
    watcher.observe(box.firstElementChild); // which changes when its fonts arrive
    box.onscroll = () => mark(measure(box));
  }
}

// A piece of a formula in running text cannot be broken, so one that is too wide shrinks.
function shrink() {
  const root = document.documentElement;
  for (const piece of document.querySelectorAll(".katex-base[style]")) piece.removeAttribute("style");
  if (root.scrollWidth <= root.clientWidth) return;
  const shares = [...document.querySelectorAll("article p span.math .katex-base")]
    .map(piece => [piece, (piece.closest("p").clientWidth - COMMA) / piece.offsetWidth]);
  for (const [piece, share] of shares) if (share > 0 && share < 1) piece.style.zoom = share;
}

export function fitInlineFormulas() {
  let width = innerWidth;
  shrink();
  addEventListener("resize", () => {
    if (innerWidth !== width) shrink(); // a phone's height changes as it scrolls
    width = innerWidth;
  });
}
