// The desk's markup. A page is loaded once: it keeps its frame as the server sent it, and fills a
// copy with each topic's facts and articles.

const deskFrame = {
  // Of the desk on the page. The server knows it by its name.
  name: "",
  html: "",

  // The desk that a reply describes, not yet on the page.
  build({ html, state, title, standing, start, board }) {
    const root = parsed(html ?? this.html).firstElementChild;
    if (html) return root;
    const part = (selector) => root.querySelector(selector);
    part("#state").textContent = JSON.stringify(state);
    part("h1").textContent = title;
    Object.assign(part("progress"), { max: standing.total || 1, value: standing.done });
    part("progress").nextSibling.textContent = phrase("standing", standing);
    for (const guide of root.querySelectorAll(".instructions")) guide.open = !standing.done;
    if (start) part("#start").textContent = JSON.stringify(start);
    part(".extracts")?.replaceChildren();
    if (board) {
      for (const old of root.querySelectorAll(".board .gate ~ *")) old.remove();
      part(".board-scroll").append(parsed(board));
    }
    return root;
  },

  // An ordering topic's rows come with its articles, so both are of one version of the text.
  furnish(root, { work }, html) {
    const [sources, rows] = parsed(html).children;
    root.querySelector(".panes").append(sources);
    if (rows) {
      const byKey = new Map([...rows.children].map((row) => [row.dataset.extract, row]));
      root.querySelector(".extracts").replaceChildren(...work.order.map((key) => byKey.get(key)));
    }
    root.classList.remove("waiting");
  },
};

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Null on a desk with no task, as at the end.
function stateOf(root) {
  return JSON.parse(root.querySelector("#state")?.textContent ?? null);
}
