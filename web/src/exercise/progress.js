// Marks the exercises that have passed: on their titles, and in both lists of contents.
import {make, ROOT} from "../site.js";
import {load, onChange} from "./saved.js";

// For each editor of the book: its page, its exercise, and the exercise's revision.
export const editors = () => globalThis.bookData?.["_python/exercises.js"] ?? {};

function exercises() {
  const found = new Map();
  for (const [name, {page, exercise, revision}] of Object.entries(editors())) {
    const passed = load(name)?.passed === revision && found.get(exercise)?.passed !== false;
    found.set(exercise, {exercise, passed, path: new URL(page, ROOT).pathname});
  }
  return [...found.values()];
}

function badge(parent, text, title) {
  parent.append(make("span", {className: "progress-mark", role: "img", ariaLabel: title, title}, text));
}

function tally(link, own) {
  const passed = own.filter(({passed}) => passed).length;
  if (passed) badge(link, `✓ ${passed}/${own.length}`, `${passed} of ${own.length} coding exercises passed`);
}

function draw() {
  const all = exercises(), here = all.filter(({path}) => path === location.pathname);
  for (const old of document.querySelectorAll(".progress-mark")) old.remove();
  for (const link of document.querySelectorAll(".bd-links a")) {
    const pages = [...link.closest("li").querySelectorAll("a")].map(inner => inner.pathname);
    tally(link, all.filter(({path}) => pages.includes(path)));
  }
  const box = ({exercise}) => document.getElementById(exercise);
  for (const link of document.querySelectorAll("nav.page-toc a")) {
    const section = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    tally(link, here.filter(entry => section?.contains(box(entry))));
  }
  for (const entry of here.filter(entry => entry.passed && box(entry))) {
    badge(box(entry).firstElementChild, "✓", "You have solved this");
  }
}

export function showProgress() {
  let before;
  const update = () => {
    const now = JSON.stringify(exercises());
    if (now !== before) draw();
    before = now;
  };
  onChange(update);
  update();
}
