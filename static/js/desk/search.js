// Finds words in the articles. Matches are wrapped in elements, since not every browser has
// CSS.highlights. Only text nodes are replaced, so sentences keep their elements and their state.

const MOST_MATCHES = 2000;

// The text with ８６ as 86 and ｶﾞ as ガ. If that changes it, also where each letter came from.
function foldWidths(original) {
  if (original === original.normalize("NFKC")) return { text: original };
  const folded = { text: "", starts: [], ends: [] };
  for (const { 0: letter, index } of original.matchAll(/.[\p{M}\uff9e\uff9f]*/gsu)) {
    folded.text += letter.normalize("NFKC");
    while (folded.starts.length < folded.text.length) {
      folded.starts.push(index);
      folded.ends.push(index + letter.length);
    }
  }
  return folded;
}

// Wraps each [start, end] of the block's text. A stretch that crosses an element's edge comes in
// several pieces, so the result has a list of them for each stretch.
function wrapStretches(block, stretches) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const pieces = stretches.map(() => []);
  let [next, offset] = [0, 0];
  for (const node of nodes) {
    const text = node.data;
    const parts = [];
    let done = 0;
    while (next < stretches.length && stretches[next][0] < offset + text.length) {
      const [start, end] = stretches[next].map((place) => Math.max(0, place - offset));
      // A <mark> here is an extract, and a <span> a sentence.
      const piece = document.createElement("b");
      Object.assign(piece, { className: "match", textContent: text.slice(start, end) });
      parts.push(text.slice(done, start), piece);
      pieces[next].push(piece);
      done = end;
      if (end > text.length) break;
      next += 1;
    }
    if (parts.length) node.replaceWith(...parts, text.slice(done));
    offset += text.length;
  }
  return pieces;
}

class ArticleSearch {
  constructor(sources) {
    this.sources = sources;
    this.input = sources.root.querySelector("input[type=search]");
    this.count = sources.root.querySelector(".matches");
    this.matches = [];
    this.index = 0;
    this.input.addEventListener("input", () => this.find());
    this.input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.go(this.index + (event.shiftKey ? -1 : 1));
    });
  }

  find() {
    const query = this.input.value.normalize("NFKC").trim();
    // Leaving the box ends a composition with one more input. The text under the click must stay.
    if (query === this.query) return;
    this.query = query;
    // People type straight quotes where articles have curly ones.
    const pattern = query
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replace(/['‘’]/g, "['‘’]")
      .replace(/["“”]/g, '["“”]')
      .replace(/\s+/g, "\\s+");
    this.clear();
    for (const article of this.sources.articles) {
      const found = query ? this.within(article, new RegExp(pattern, "giu")) : [];
      article.toggleAttribute("data-matches", found.length > 0);
      this.matches.push(...found);
    }
    this.go(0);
  }

  clear() {
    const parents = new Set();
    for (const piece of this.matches.flat()) {
      parents.add(piece.parentNode);
      piece.replaceWith(piece.firstChild);
    }
    for (const parent of parents) parent.normalize();
    this.matches = [];
  }

  within(article, pattern) {
    const found = [];
    for (const block of article.querySelectorAll(".headline, .article p")) {
      const room = MOST_MATCHES - this.matches.length - found.length;
      if (!room) break;
      const { text, starts, ends } = foldWidths(block.textContent);
      const stretches = [];
      for (const { 0: words, index } of text.matchAll(pattern)) {
        const [start, end] = [starts?.[index] ?? index, index + words.length];
        // One letter may fold into several that match, as ﬀ does.
        if (start < stretches.at(-1)?.[1]) continue;
        if (stretches.push([start, ends?.[end - 1] ?? end]) === room) break;
      }
      if (stretches.length) found.push(...wrapStretches(block, stretches));
    }
    return found;
  }

  go(index) {
    const total = this.matches.length;
    for (const piece of this.matches[this.index] ?? []) piece.classList.remove("current-match");
    this.index = total && (index + total) % total;
    const match = this.matches[this.index] ?? [];
    for (const piece of match) piece.classList.add("current-match");
    const none = this.query ? phrase("noMatch") : "";
    this.count.textContent = total ? phrase("match", { number: this.index + 1, total }) : none;
    announce(this.count.textContent);
    if (total) this.sources.reveal(match[0].closest("details"), match[0]);
  }
}
