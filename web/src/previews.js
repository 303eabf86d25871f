// Shows what a reference leads to beside it: on hover, on focus, or on a first tap.
import {computePosition, flip, inline, offset, shift, size} from "@floating-ui/dom";
import {markCutFormulas} from "./overflow.js";
import {loadData, make, ROOT} from "./site.js";

const LINKS = "article a[href*='#']:not(.headerlink, .preview a, .evidence a, svg a, #search-results a)";
const DELAY = 200; // milliseconds for which the pointer must rest on a link, or be away
let shown = null, wanted = null, timer, pointer;

async function excerpt(link) {
  const page = link.href.startsWith(ROOT) && link.pathname.slice(ROOT.pathname.length);
  if (!page || !page.startsWith("book/")) return null;
  const folder = `_pages/${decodeURIComponent(page).replace(/\.html$/, "").replaceAll("/", ".")}`;
  const html = (await loadData(`${folder}/previews.js`))[decodeURIComponent(link.hash.slice(1))];
  if (!html) return null;
  const {content} = make("template", {innerHTML: html}); // whose pictures do not load yet
  for (const tag of content.querySelectorAll("[id], [href], [src]")) {
    tag.removeAttribute("id");
    for (const name of ["href", "src"].filter(name => tag.hasAttribute(name))) {
      tag.setAttribute(name, new URL(tag.getAttribute(name), link.href));
    }
  }
  if (content.querySelector(".math")) (await loadData("_static/typeset.js"))(content);
  return content;
}

function hide() {
  clearTimeout(timer);
  shown?.link.removeAttribute("aria-describedby");
  shown?.box.remove();
  shown = wanted = null;
}

async function position(link, box) {
  const edge = {padding: {top: 56, bottom: 8, left: 8, right: 8}}; // clear of the top bar
  const fit = ({availableHeight}) => { box.style.maxHeight = `${availableHeight}px`; };
  box.style.maxHeight = "";
  const {x, y} = await computePosition(link, box, {
    placement: "bottom",
    middleware: [inline(), offset(6), flip(edge), shift(edge), size({...edge, apply: fit})],
  });
  Object.assign(box.style, {left: `${x}px`, top: `${y}px`});
}

// False if the link has nothing to show.
async function show(link) {
  wanted = link;
  const content = await excerpt(link).catch(() => null);
  if (!content || wanted !== link || shown?.link === link) return Boolean(content);
  hide();
  const onward = make("a", {href: link.href, className: "onward"}, "Go there");
  const box = make("div", {id: "preview", className: "preview", role: "tooltip"}, content, onward);
  link.closest("article").append(box);
  link.removeAttribute("title");
  link.setAttribute("aria-describedby", box.id);
  shown = {link, box};
  markCutFormulas(box);
  for (const image of box.querySelectorAll("img")) image.onload = () => position(link, box);
  await position(link, box);
  return true;
}

export function offerPreviews() {
  const linkOf = event => event.target.closest?.(LINKS);
  const inside = event => shown?.box.contains(event.target);
  const on = (type, listener) => document.addEventListener(type, listener);

  on("pointerover", event => {
    if (event.pointerType === "touch") return;
    const link = linkOf(event);
    clearTimeout(timer);
    if (link) timer = setTimeout(show, DELAY, link);
    else if (!inside(event) && !(wanted ?? shown?.link)?.matches(":focus-visible")) {
      timer = setTimeout(hide, DELAY);
    }
  });
  on("focusin", event => {
    if (linkOf(event)?.matches(":focus-visible")) show(event.target);
    else if (!inside(event) && event.target !== shown?.link) hide();
  });
  on("pointerdown", event => { pointer = event.pointerType; });
  on("keydown", event => {
    pointer = null;
    if (event.key === "Escape") hide();
  });
  on("click", async event => {
    const link = linkOf(event);
    if (link && pointer === "touch" && link !== shown?.link) {
      event.preventDefault();
      if (!await show(link)) location.assign(link.href);
    } else if (!inside(event) || event.target.closest("a")) {
      setTimeout(hide); // after the link has been followed
    }
  });
}
