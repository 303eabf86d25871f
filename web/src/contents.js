// The two lists of contents: the book's, and the page's own.

export function closeDrawersOnTap() {
  for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
    drawer.addEventListener("click", event => event.target.closest("a[href]") && drawer.close());
  }
}

// Marks the section that the reader is in, however they came there.
export function followTheReader() {
  const contents = document.getElementById("pst-page-toc-nav");
  if (!contents) return;
  contents.removeAttribute("id"); // the theme's own script misses jumps, and scrolling up
  const links = [...contents.querySelectorAll("a[href^='#']")];
  const sections = links.map(link => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  let current, due = false;

  function mark() {
    due = false;
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const line = atEnd ? innerHeight : innerHeight / 4;
    const link = links[sections.findLastIndex(section => section?.getBoundingClientRect().top <= line)];
    if (link === current) return;
    current?.removeAttribute("aria-current");
    current = link;
    for (const entry of contents.querySelectorAll("li, a")) {
      entry.classList.toggle("active", entry.contains(link ?? null));
    }
    link?.setAttribute("aria-current", "true");
    const panel = link?.closest(".sidebar-secondary__inner");
    if (panel) {
      const [inner, outer] = [link, panel].map(element => element.getBoundingClientRect());
      panel.scrollTop += Math.max(0, inner.bottom - outer.bottom) + Math.min(0, inner.top - outer.top);
    }
  }

  addEventListener("scroll", () => {
    if (!due) requestAnimationFrame(mark);
    due = true;
  }, {passive: true});
}
