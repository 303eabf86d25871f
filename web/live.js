// Added to each page by `make serve`, and no part of the published site.
// It shows the build's error, and reloads the page when it changes.
(() => {
  const version = document.currentScript.dataset.version;

  const panel = document.createElement("pre");
  panel.id = "build-error";
  panel.hidden = true;
  panel.setAttribute("role", "alert");
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 9999; margin: 0;
    max-height: 45vh; overflow: auto; padding: 1em; white-space: pre-wrap; font-size: 14px;
    border: 0; border-radius: 0; background: #7a1010; color: white`;
  document.body.append(panel);

  function show(error) {
    if (panel.textContent !== error) panel.textContent = error;
    panel.hidden = !error;
  }

  async function follow() {
    try {
      const response = await fetch(`/_live.json?page=${encodeURIComponent(location.pathname)}`);
      const news = await response.json();
      show(news.error);
      if (news.version !== version && !news.error) {
        location.reload();
        return;
      }
    } catch {
      show("The server has stopped. Start it again with: make serve");
    }
    setTimeout(follow, document.hidden ? 2000 : 150);
  }

  follow();
})();
