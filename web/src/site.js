// What every script needs: the site's address, its files, and a way to make elements.

export const ROOT = new URL(document.documentElement.dataset.content_root, location.href);
export const meta = name => document.querySelector(`meta[name="book-${name}"]`).content;

const loading = new Map();

// What the script at a path of the site provides. Unlike fetch, this works from disk.
export function loadData(path) {
  if (!loading.has(path)) {
    loading.set(path, new Promise((resolve, reject) => {
      document.head.append(make("script", {
        src: new URL(path, ROOT),
        onload: () => resolve(globalThis.bookData[path]),
        onerror: () => {
          loading.delete(path);
          reject(new Error(`${path} could not be loaded`));
        },
      }));
    }));
  }
  return loading.get(path);
}

// Children that are strings stay text.
export function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

export const button = (text, onclick, className = "plain-button") =>
  make("button", {type: "button", className, onclick}, text);
