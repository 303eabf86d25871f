// Lays a long page out a few blocks at a time, and keeps the reader's place meanwhile.
// The place and the open folds also survive Back and a reload, even after an edit.

const BLOCKS = "article section > :not(section, span)";
const BATCH = 1000; // elements in one task
const blocks = () => [...document.querySelectorAll(BLOCKS)];
const folds = () => [...document.querySelectorAll("article details")];
const top = element => element.getBoundingClientRect().top;
const words = block => block.textContent.slice(0, 200);
const stored = () => `place ${location.pathname}${location.search}${location.hash}`;

function inView() {
  return blocks().map((block, index) => ({block, index, box: block.getBoundingClientRect()}))
    .filter(({box}) => box.height && box.bottom > 0 && box.top < innerHeight);
}

function snapshot() {
  const seen = inView().map(({block, index, box}) => ({index, words: words(block), top: box.top}));
  return {seen: scrollY ? seen : [], open: folds().map(fold => fold.open)};
}

function remember() {
  sessionStorage.setItem(stored(), JSON.stringify(snapshot()));
  history.scrollRestoration = "manual"; // the browser's count of pixels would be wrong
}

// Opens the folds that were open, and returns a function that scrolls to the place.
function recall({seen, open}) {
  if (folds().length === open.length) folds().forEach((fold, index) => { fold.open = open[index]; });
  const all = blocks(), texts = all.map(words);
  const same = seen.find(mark => texts.filter(text => text === mark.words).length === 1);
  const mark = same ?? seen[0], block = all[same ? texts.indexOf(same.words) : mark?.index];
  return block ? () => scrollBy(0, top(block) - mark.top) : () => scrollTo(0, 0);
}

function target() {
  const element = document.getElementById(location.hash.slice(1));
  if (element?.localName === "details") element.open = true;
  return element;
}

async function settle(goal, finish) {
  for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) {
    addEventListener(type, () => { goal = null; }, {once: true, passive: true});
  }
  const loaded = new Promise(resolve => addEventListener("load", resolve));
  goal?.();
  await document.fonts.ready;
  const waiting = blocks().filter(block => getComputedStyle(block).contentVisibility === "auto");
  while (waiting.length) {
    await new Promise(resolve => setTimeout(resolve));
    const anchor = inView().at(-1)?.block ?? document.body, before = top(anchor);
    for (let count = 0; waiting.length && count < BATCH;) {
      count += waiting[0].getElementsByTagName("*").length;
      waiting.shift().classList.add("settled");
    }
    const moved = top(anchor) - before; // 0 in a browser that holds the place by itself
    if (goal) goal();
    else if (scrollY && Math.abs(moved) > 1) scrollBy(0, moved);
  }
  await loaded;
  await document.fonts.ready;
  finish();
  goal?.();
  history.scrollRestoration = "auto";
  document.documentElement.classList.add("settled");
}

// `finish` is called once the whole page has been laid out.
export function keepThePlace(finish) {
  const returning = performance.getEntriesByType("navigation")[0].type !== "navigate";
  const place = returning && JSON.parse(sessionStorage.getItem(stored())), linked = target();
  settle(place ? recall(place) : linked && (() => linked.scrollIntoView()), finish);
  addEventListener("hashchange", target);
  // Back within a page would go to the anchor in the address, however far the reader had read.
  addEventListener("click", event => {
    if (event.target.closest("a")?.pathname === location.pathname) history.replaceState(snapshot(), "");
  }, {capture: true});
  addEventListener("popstate", ({state}) => state && requestAnimationFrame(recall({...state, open: []})));
  addEventListener("pagehide", remember);
  addEventListener("pageshow", event => {
    if (!event.persisted) return;
    recall(JSON.parse(sessionStorage.getItem(stored())))();
    history.scrollRestoration = "auto";
  });
}
