// Shows a figure as large as the screen allows, and larger than a phone, which then scrolls.
import {button, make} from "./site.js";

function enlarge(image) {
  const picture = make("div", {tabIndex: 0}, make("img", {src: image.src, alt: image.alt}));
  const close = button("Close", () => dialog.close());
  const dialog = make("dialog", {className: "enlarged", ariaLabel: "Enlarged figure"}, close, picture);
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

export function offerToEnlarge() {
  for (const image of document.querySelectorAll("article figure img")) {
    image.onclick = () => enlarge(image);
    const caption = image.closest("figure").querySelector("figcaption > p");
    const offer = button("Enlarge", () => enlarge(image), "quiet-button");
    caption.insertBefore(offer, caption.querySelector(".headerlink"));
  }
}
