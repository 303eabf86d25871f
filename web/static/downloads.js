for (const link of document.querySelectorAll('a[href$=".ipynb"]')) {
  if (link.origin === location.origin) {
    link.download = link.pathname.match(/(solved\/)?[^/]*$/)[0].replace("/", "-");
    link.removeAttribute("target");
  }
}
