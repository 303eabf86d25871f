// A formula that is cut off can read as a whole one that is false. So each cut is marked.
// Tables are watched too, since the theme measures them before their formulas have a font.

const BOXES = ".katex-display, .pst-scrollable-table-container";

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
