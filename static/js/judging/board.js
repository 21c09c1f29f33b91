// The judging desk's board: texts side by side or one at a time, each with its four grades.

class JudgingBoard {
  constructor(desk) {
    this.desk = desk;
    this.actions = {};
    this.texts = [...desk.root.querySelectorAll(".text")];
    this.steps = [...desk.root.querySelectorAll("[data-step]")];
    this.joins = this.texts.map((text) => new Joins(text, () => this.save()));
    this.texts.forEach((text, index) => {
      text.addEventListener("focusin", () => this.makeCurrent(index));
      text.addEventListener("change", () => this.save());
    });
    this.steps.forEach((step, index) => step.addEventListener("click", () => this.goTo(index)));
    desk.root.querySelector("[data-next]")?.addEventListener("click", () => this.advance());
    const area = desk.root.querySelector(".texts");
    area.addEventListener("pointerover", ({ target }) => this.point(target.closest("[data-sentence]")));
    area.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.point(null));
    area.addEventListener("click", ({ target }) => {
      const sentence = target.closest("[data-sentence]");
      if (sentence) desk.sources.show(sentence.dataset.source);
    });
  }

  radiosOf(index) {
    return [...this.texts[index].querySelectorAll("input")];
  }

  nameOf(index) {
    return this.texts[index].querySelector("h3").textContent;
  }

  get grades() {
    return this.texts.map((text) => text.querySelector("input:checked")?.value ?? null);
  }

  show({ grades, breaks }) {
    this.texts.forEach((_, index) => {
      for (const radio of this.radiosOf(index)) radio.checked = radio.value === grades[index];
      this.joins[index].show(breaks[index]);
    });
    this.makeCurrent(this.current ?? Math.max(0, grades.indexOf(null)));
    this.drawGrades();
  }

  drawGrades() {
    this.texts.forEach((text, index) => {
      const label = text.querySelector("input:checked + span")?.textContent ?? "";
      if (label) text.querySelector(".missing").hidden = true;
      this.steps[index]?.lastElementChild.replaceChildren(label);
    });
    // In one-at-a-time, "Next text" stands in for Submit until every text has its grade.
    this.desk.root.classList.toggle("graded", !this.grades.includes(null));
  }

  save() {
    this.desk.draft.change({ grades: this.grades, breaks: this.joins.map((joins) => joins.marked) });
    this.drawGrades();
  }

  makeCurrent(current) {
    this.current = current;
    this.texts.forEach((text, index) => {
      text.classList.toggle("current", index === current);
      this.steps[index]?.setAttribute("aria-pressed", index === current);
    });
  }

  goTo(index) {
    this.makeCurrent(index);
    this.focus();
    (this.steps[index] ?? this.texts[index].firstElementChild).scrollIntoView({ block: "nearest" });
  }

  focus() {
    this.texts[this.current].focus({ preventScroll: true });
  }

  point(sentence) {
    const number = sentence?.dataset.sentence;
    for (const text of this.texts) {
      const sentences = [...text.querySelectorAll("[data-sentence]")];
      const at = sentences.findIndex((other) => other.dataset.sentence === number);
      sentences.forEach((other, index) => other.classList.toggle("pointed", index === at));
      // In a long text the marked sentence may be out of view, so say where it stands.
      text.querySelector(".grades").dataset.place =
        at < 0 ? "" : phrase("match", { number: at + 1, total: sentences.length });
    }
  }

  find(place) {
    const sentence = this.texts[this.current].querySelector(`[data-source="${place}"]`);
    this.point(sentence);
    sentence.scrollIntoView({ block: "center" });
  }

  key(event, letter) {
    const radio = this.radiosOf(this.current)[Number(letter) - 1];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (radio) {
      // A key held down would grade every text alike.
      if (!event.repeat) this.grade(radio);
    } else if (letter === "j" || letter === "k") {
      this.joins[this.current].step(letter === "j" ? 1 : -1);
    } else if (step && !event.altKey && !event.metaKey && !event.target.matches("input")) {
      this.goTo((this.current + step + this.texts.length) % this.texts.length);
    } else {
      return false;
    }
    return true;
  }

  grade(radio) {
    radio.checked = true;
    this.save();
    announce(phrase("graded", { text: this.nameOf(this.current), grade: radio.labels[0].textContent }));
    this.advance();
  }

  advance() {
    const { grades } = this;
    if (!grades[this.current]) return this.askFor(this.current);
    const later = grades.indexOf(null, this.current);
    const next = later < 0 ? grades.indexOf(null) : later;
    if (next >= 0) this.goTo(next);
    else this.desk.root.querySelector("[data-action=submit]").focus();
  }

  askFor(index) {
    if (this.desk.sources.coversBoard) this.desk.sources.toggle();
    const reminder = this.texts[index].querySelector(".missing");
    reminder.textContent = phrase("missing", { text: this.nameOf(index) });
    reminder.hidden = false;
    this.makeCurrent(index);
    this.radiosOf(index)[0].focus();
    announce(reminder.textContent);
  }

  readyToSubmit() {
    const missing = this.grades.indexOf(null);
    if (missing >= 0) this.askFor(missing);
    return missing < 0;
  }
}

document.addEventListener("DOMContentLoaded", () => startDesk(JudgingBoard));
