// The joins between a text's sentences, which a judge marks where the thread is lost.

class Joins {
  constructor(text, onChange) {
    const sentences = [...text.querySelectorAll("[data-sentence]")];
    this.buttons = sentences.slice(0, -1).map((sentence, index) => {
      const button = document.createElement("button");
      const label = phrase("join", { number: index + 1 });
      // One tab stop a text; J and K reach the others.
      Object.assign(button, { type: "button", className: "join", title: label, tabIndex: index ? -1 : 0 });
      button.setAttribute("aria-label", label);
      button.addEventListener("click", () => {
        button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
        onChange();
      });
      sentence.after(button);
      return button;
    });
  }

  // A join's number is that of the sentence before it, counting from 1.
  get marked() {
    return this.buttons.flatMap((b, index) => (b.getAttribute("aria-pressed") === "true" ? [index + 1] : []));
  }

  show(marked) {
    this.buttons.forEach((b, index) => b.setAttribute("aria-pressed", marked.includes(index + 1)));
  }

  step(by) {
    const at = this.buttons.indexOf(document.activeElement);
    this.buttons.at(at < 0 ? Math.min(by, 0) : (at + by) % this.buttons.length)?.focus();
  }
}
