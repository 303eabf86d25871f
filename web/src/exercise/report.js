// What an attempt shows. All of it is text, whatever the reader's code printed.
import {nameNotebooks} from "../downloads.js";
import {button, make} from "../site.js";

function verdict(text, status) {
  const box = make("pre", {className: "verdict"}, text);
  box.dataset.status = status;
  return box;
}

function notebookOffer(links, code) {
  const copy = button("Copy your code", async () => {
    await navigator.clipboard.writeText(code);
    copy.textContent = "Copied";
  });
  const ways = links.flatMap(([text, href], index) => [index ? " or " : ": ", make("a", {href}, text)]);
  const offer = make("p", {}, "Or work in the page's notebook", ...ways, ". ");
  if (navigator.clipboard) offer.append(copy); // which a site without HTTPS lacks
  nameNotebooks(offer);
  return [offer, make("pre", {className: "to-copy"}, code)];
}

export function describe({reports = [], error, missing, obstacle, elsewhere}, request, links) {
  if (missing) {
    obstacle = `This code needs ${missing}, but only NumPy runs in the page.`
      + " Take out the lines that use it, and the rest can run here.";
  }
  if (obstacle) {
    return [make("p", {}, obstacle), ...missing || elsewhere ? notebookOffer(links, request.code) : []];
  }
  if (error) return [verdict(`Your code failed.\n${error}`, "failed")];
  return reports.map(({text, status}) => verdict(text, status));
}
