// One topic on the desk. It joins the draft, the articles and the board, which is the part that
// differs between ordering and judging.
//
// A board has: actions, show(work), focus(), find(place), key(event, letter), readyToSubmit().

// The second click of a double click must not land on the next topic's Submit.
const DOUBLE_CLICK_MS = 600;
const TOAST_MS = 4000;
const QUIET_STATES = new Set(["fresh", "saving", "saved", "sending", "revising", "afterthought"]);

class Desk {
  static current = null;

  constructor(Board, { root, state, frame }) {
    Object.assign(this, { Board, root, state });
    Object.assign(deskFrame, frame);
    Desk.current = this;
    this.life = new AbortController();
    this.signal = this.life.signal;
    document.addEventListener("click", (event) => this.click(event), { signal: this.signal });
    document.addEventListener("keydown", (event) => this.key(event), { signal: this.signal });
  }

  // The work is not shown until its own articles are there. `excuse` names what is said meanwhile.
  async open(delivery, excuse) {
    if (delivery.waiting) {
      delivery.overdue.then(() => delivery.waiting && this.showState(excuse));
      if (!(await delivery.furnished)) return this.loadAfresh();
    }
    if (this.state) this.wire();
  }

  async loadAfresh() {
    // A page that is no better for a reload must not reload without end.
    const [{ type }] = performance.getEntriesByType("navigation");
    if (type === "reload" && !this.arrived) await pause(RETRY_LONGEST_MS);
    location.reload();
  }

  wire() {
    const listeners = {
      onState: (name, detail) => this.showState(name, detail),
      onAdopt: () => {
        this.showWork();
        this.toast(phrase("adopted"));
      },
      onSubmitted: (next) => this.moveOn(next),
    };
    this.draft = new Draft(this.state, listeners, this.signal);
    this.comment = this.root.querySelector(".comment textarea");
    this.comment.addEventListener("input", () => this.draft.changeComment(this.comment.value));
    // A round may hide the articles.
    this.sources = this.root.querySelector(".sources") && new Sources(this);
    this.board = new this.Board(this);
    this.actions = {
      submit: (event) => this.submit(event),
      comment: () => this.toggleComment(),
      restore: () => {
        this.draft.restoreSubmitted();
        this.showWork();
        this.toast(phrase("restored"));
      },
      sources: () => this.sources.toggle(),
      "open-all": () => this.sources.openAll(),
      ...this.board.actions,
    };
    wireNoteDialog(this);
    this.showWork();
    this.root.dataset.ready = "";
    this.draft.start();
  }

  showWork() {
    this.board.show(this.draft.work);
    this.sources?.showOpened();
    this.comment.value = this.draft.work.comment;
    if (this.comment.value) this.showComment(true);
  }

  showState(name, detail) {
    const line = this.root.querySelector(".save-state");
    const changed = line.dataset.state !== name;
    line.dataset.state = name;
    line.textContent = detail ?? phrase(name);
    line.classList.toggle("trouble", !QUIET_STATES.has(name));
    this.root.classList.toggle("sending", name === "sending" || name === "afterthought");
    if (changed && (!QUIET_STATES.has(name) || this.wasInTrouble)) announce(line.textContent);
    this.wasInTrouble = !QUIET_STATES.has(name);
  }

  showGate(number, total) {
    const wasShut = this.shut;
    this.shut = this.root.hasAttribute("data-must-read") && number < total;
    this.root.classList.toggle("shut", this.shut);
    for (const gate of this.root.querySelectorAll(".gate")) {
      gate.hidden = !this.shut;
      gate.textContent = phrase("unread", { number, total });
    }
    for (const part of this.root.querySelectorAll(".board .gate ~ *")) part.inert = this.shut;
    if (this.shut && wasShut !== undefined) announce(phrase("unread", { number, total }));
  }

  showComment(shown) {
    this.comment.parentElement.hidden = !shown;
    this.root.querySelector("[data-action=comment]").setAttribute("aria-expanded", shown);
  }

  toggleComment() {
    this.showComment(this.comment.parentElement.hidden);
    this.comment.focus();
  }

  toast(text) {
    document.querySelector(".toast")?.remove();
    const toast = Object.assign(document.createElement("p"), { className: "toast", textContent: text });
    toast.setAttribute("aria-hidden", true);
    this.root.append(toast);
    setTimeout(() => toast.remove(), TOAST_MS);
    announce(text);
  }

  submit(event) {
    if (event.repeat) return;
    if (this.shut) this.toast(this.root.querySelector(".gate").textContent);
    else if (this.board.readyToSubmit()) this.draft.submit();
  }

  async moveOn(delivery) {
    // A submit and a skip may both have been under way.
    delivery.wanted = !this.signal.aborted;
    if (!delivery.wanted) return;
    this.life.abort();
    if (delivery.go) return location.replace(delivery.go);
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    this.root.replaceWith(delivery.root);
    const next = new Desk(this.Board, delivery);
    // Feedback has an address of its own, so that a reload does not pass it by.
    history.replaceState(null, "", next.root.dataset.address ?? embedded("connection").home);
    next.arrived = performance.now();
    const opened = next.open(delivery, "nextLate");
    scrollTo(0, 0);
    next.root.querySelector("h1").focus();
    if (shelf.get(this.draft.url)) sendLeftovers();
    await opened;
    if (delivery.waiting) return;
    announce(next.draft ? phrase("next") : next.root.querySelector("h2").textContent);
    if (this.draft.submitted) next.toast(phrase("revised"));
  }

  click(event) {
    const { opens, closes, action } = event.target.closest("button")?.dataset ?? {};
    if (event.detail > 1 && performance.now() - this.arrived < DOUBLE_CLICK_MS) return;
    if (opens) document.getElementById(opens).showModal();
    if (closes !== undefined) event.target.closest("dialog").close();
    if (action) this.actions[action](event);
  }

  key(event) {
    if (document.querySelector("dialog[open]")) return;
    const typing = event.target.matches("textarea, input:not([type=radio], [type=checkbox], [type=range])");
    const command = event.ctrlKey || event.metaKey;
    const plain = !typing && !command && !event.altKey && document.getElementById("letter-keys").checked;
    const letter = plain && event.key.length === 1 ? keyName(event) : "";
    const inSources = this.sources?.root.contains(event.target);
    if (inSources) this.sources.letScroll(event);
    if (letter === "?") document.getElementById("help").showModal();
    else if (!this.draft) return;
    else if (command && event.key === "Enter") this.submit(event);
    else if (letter === "s" && this.sources) this.sources.toggle();
    else if (letter === "/" && this.sources) this.sources.startSearch();
    else if (event.key === "Escape" && inSources && !event.target.value) this.sources.toggle();
    else if (typing || this.shut || (inSources && !letter && !command)) return;
    else if (!this.board.key(event, letter)) return;
    event.preventDefault();
  }
}

// On a keyboard without Latin letters or digits, a shortcut goes by where its key lies.
function keyName({ key, code }) {
  const foreign = key.length === 1 && key > "~";
  const place = foreign && /^(?:Key|Digit)(.)$/.exec(code);
  return (place ? place[1] : key).toLowerCase();
}

function startDesk(Board) {
  const letterKeys = document.getElementById("letter-keys");
  letterKeys.checked = shelf.get("letter-keys") ?? true;
  letterKeys.addEventListener("change", () => shelf.put("letter-keys", letterKeys.checked));
  // A page brought back by the Back button shows a topic that may have been answered since.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  const delivery = new Delivery(document.getElementById("desk"), { whole: true });
  new Desk(Board, delivery).open(delivery, "late");
  sendLeftovers();
}
