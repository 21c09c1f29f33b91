// Makes each sentence of the articles a checkbox, for mouse, finger and keys.

class PickableSentences {
  constructor(sources, onToggle) {
    this.byKey = new Map();
    sources.articles.forEach((article, index) => {
      article.querySelectorAll(".article p > span").forEach((sentence, before) => {
        const key = `${article.dataset.document}:${before + 1}`;
        const place = `${index}:${before + 1}`;
        Object.assign(sentence.dataset, { key, place });
        sentence.setAttribute("role", "checkbox");
        sentence.setAttribute("aria-checked", false);
        // One sentence of an article is in the tab order, and the arrow keys reach the others.
        sentence.tabIndex = before ? -1 : 0;
        this.byKey.set(key, sentence);
        sources.marks.set(place, sentence);
      });
    });
    const on = (type, act) =>
      sources.root.addEventListener(type, (event) => {
        const sentence = event.target.closest("[data-key]");
        if (sentence) act(event, sentence);
      });
    const toggle = (sentence) => {
      // An article that is being picked from must not shut when another is shown.
      sources.borrowed = sources.place = null;
      sources.highlight(null);
      onToggle(sentence.dataset.key);
    };
    on("focusin", (_, sentence) => {
      sentence.closest(".article").querySelector('[tabindex="0"]').tabIndex = -1;
      sentence.tabIndex = 0;
    });
    // Neither a double click nor selecting words is a second thought.
    on("click", (event, sentence) => event.detail < 2 && getSelection().isCollapsed && toggle(sentence));
    on("mousedown", (event) => event.detail > 1 && event.preventDefault());
    on("keydown", (event, sentence) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (step) this.step(sources, sentence, step);
      else if (event.key !== " " && event.key !== "Enter") return;
      else if (!event.repeat) toggle(sentence);
      event.preventDefault();
    });
    sources.root.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step || !event.target.matches("summary, h2")) return;
      event.preventDefault();
      this.step(sources, event.target, step);
    });
  }

  // Through the headlines, and the sentences of the articles that are open.
  step(sources, from, step) {
    const stops = [...sources.root.querySelectorAll("summary, [open] [data-key]")];
    const to = stops[stops.indexOf(from) + step];
    to?.focus({ preventScroll: true });
    to?.scrollIntoView({ block: "nearest" });
  }

  mark(key, picked) {
    const sentence = this.byKey.get(key);
    sentence.setAttribute("aria-checked", picked);
    if (!picked) sentence.removeAttribute("data-number");
  }
}
