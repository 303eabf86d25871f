// Without this a browser shows a notebook's JSON instead of saving it.
export function nameNotebooks(within = document) {
  for (const link of within.querySelectorAll('a[href$=".ipynb"]')) {
    if (link.origin === location.origin) {
      link.download = link.pathname.match(/(solved\/)?[^/]*$/)[0].replace("/", "-");
      link.removeAttribute("target");
    }
  }
}
