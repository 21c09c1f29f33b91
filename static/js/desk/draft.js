// Keeps one assignment's work safe: on the shelf at once, and on the server as soon as it answers.
//
// Every change gets a stamp on the server's clock, and the highest stamp wins wherever two
// versions meet. Reading (time spent, articles opened) gets no stamp, so a forgotten tab cannot
// overwrite newer work just by being looked at.

const COMMENT_PAUSE_MS = 400;
// Longer, since the desk moves on once a comment has followed its answer.
const AFTERTHOUGHT_PAUSE_MS = 3000;

class Draft {
  // Listeners: onState(name, detail), onAdopt() when other work replaces this, onSubmitted(next).
  constructor(state, listeners, signal) {
    Object.assign(this, listeners, { signal });
    ({ url: this.url, work: this.work, stamp: this.stamp, answered: this.answered } = state);
    this.version = this.work.version;
    this.submitted = structuredClone(state.submitted);
    this.serverStart = state.now - server.deskArrived;
    this.skew = this.serverStart + performance.now() - Date.now();
    this.clock = new ActiveClock(this.work.seconds, signal);
    this.unsent = this.submitting = this.busy = false;
    this.onShelf = true;
    this.edits = 0;
    this.delay = RETRY_FIRST_MS;

    const kept = shelf.get(this.url);
    if (kept?.stamp > this.stamp || (kept?.stamp === this.stamp && kept.unsent && !this.answered)) {
      this.take(kept.work, kept.stamp);
      this.unsent = true;
      this.submitting = kept.submit;
    }
  }

  start() {
    const { signal } = this;
    addEventListener("online", () => this.send(), { signal });
    addEventListener("storage", (event) => this.followOtherTab(event), { signal });
    addEventListener("pagehide", () => this.leave(), { signal });
    addEventListener("beforeunload", (event) => this.atRisk && event.preventDefault(), { signal });
    // On return, the reply also brings whatever was done elsewhere in the meantime.
    document.addEventListener("visibilitychange", () => this.noteReading(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.timer));
    if (this.unsent) this.send();
    else this.showSettled();
  }

  get atRisk() {
    return this.unsent && !this.onShelf;
  }

  change(changes, { wait = 0 } = {}) {
    Object.assign(this.work, changes);
    this.submitting = false;
    this.restamp();
    this.showUnsent();
    this.sendIn(wait);
  }

  // Unlike any other change, it lets a submit stand, and follows it.
  changeComment(comment) {
    if (!this.submitting) return this.change({ comment }, { wait: COMMENT_PAUSE_MS });
    this.work.comment = comment;
    this.restamp();
    this.sendIn(AFTERTHOUGHT_PAUSE_MS);
  }

  restoreSubmitted() {
    const { seconds, opened, ...answer } = structuredClone(this.submitted);
    this.change(answer);
  }

  noteReading(opened = []) {
    this.work.opened = [...new Set([...this.work.opened, ...opened])];
    this.edits++;
    this.unsent = true;
    this.keep();
    this.send();
  }

  submit() {
    if (!this.submitting) {
      this.submitting = true;
      this.restamp();
    }
    this.send();
  }

  restamp() {
    // Work taken from the shelf or another tab may have been done before a correction of the text.
    this.work.version = this.version;
    // The first clock stops while a laptop sleeps, and the second can be set back.
    const now = Math.max(this.serverStart + performance.now(), this.skew + Date.now());
    this.stamp = Math.max(Math.round(now), this.stamp + 1);
    this.edits++;
    this.unsent = true;
    this.keep();
  }

  keep() {
    this.work.seconds = this.clock.seconds;
    if (shelf.stampOf(this.url) > this.stamp) return;
    const { work, stamp, unsent, submitting: submit } = this;
    this.onShelf = shelf.put(this.url, { work, stamp, unsent, submit });
  }

  get values() {
    return { work: this.work, stamp: this.stamp };
  }

  // Without the moves that the server has. A list of moves only grows; other work has another.
  get laterValues() {
    const { work, stamp, stored } = this;
    if (!stored || stored.moves !== work.moves) return this.values;
    const { since, kept } = stored;
    return { work: { ...work, moves: work.moves.slice(kept) }, stamp, since, kept };
  }

  sendIn(wait) {
    clearTimeout(this.timer);
    if (wait) this.timer = setTimeout(() => this.send(), wait);
    else this.send();
  }

  // Drafts go one at a time. A submit does not wait for one, since its stamp is higher anyway.
  async send() {
    if (!this.unsent || this.signal.aborted || this.busy === "submit") return;
    if (this.submitting) return this.sendAnswer();
    if (this.busy) return;
    this.busy = "draft";
    const { edits, laterValues: sent, work: { moves } } = this;
    const reply = await server.save(`${this.url}draft/`, sent);
    if (this.busy !== "draft" || this.signal.aborted) return;
    this.busy = false;
    const kept = reply.outcome === "saved" && reply.body.kept;
    this.stored = kept && { moves, since: sent.stamp, kept };
    // The server's draft is not the one that these moves follow, so it gets them all.
    if (reply.status === 409 && "since" in sent) return this.send();
    if (reply.outcome !== "saved") return this.retry(reply);
    this.trouble = false;
    this.delay = RETRY_FIRST_MS;
    this.answered = reply.body.answered;
    if (edits !== this.edits) return this.send();
    this.unsent = false;
    if (reply.body.stamp > this.stamp) this.adopt(reply.body.work, reply.body.stamp);
    this.keep();
    this.showSettled();
  }

  async sendAnswer() {
    this.busy = "submit";
    this.showUnsent();
    const { stamp } = this;
    const reply = await server.advance(this.url, this.values);
    // Keys that were meant for the comment must not land on the next topic.
    const stillTyping = () => this.submitting && this.stamp !== stamp;
    const next = reply.outcome === "saved" && !stillTyping() && (await Delivery.of(reply.body));
    this.busy = false;
    if (reply.outcome === "saved" && stillTyping()) {
      if (next) next.wanted = false;
      this.trouble = false;
      this.onState("afterthought");
      return this.sendIn(AFTERTHOUGHT_PAUSE_MS);
    }
    if (next) {
      shelf.clear(this.url, stamp);
      return this.onSubmitted(next);
    }
    if (reply.outcome === "refused") {
      this.submitting = false;
      this.keep();
      await this.send();
    }
    this.retry(reply);
  }

  retry({ outcome, body }) {
    this.trouble = outcome !== "refused" && outcome;
    if (!this.trouble) return this.onState("refused", body.error);
    // A server that answers but cannot store says why.
    this.outage = body?.outage;
    this.showUnsent();
    this.sendIn(this.delay);
    this.delay = Math.min(2 * this.delay, RETRY_LONGEST_MS);
  }

  showUnsent() {
    if (!this.trouble) this.onState(this.submitting ? "sending" : "saving");
    else if (this.trouble === "signedOut") this.onState("signedOut");
    else if (!this.onShelf) this.onState("exposed", this.outage);
    else this.onState(this.submitting ? "waiting" : "offline", this.outage);
  }

  showSettled() {
    this.onState(this.answered ? "revising" : this.stamp ? "saved" : "fresh");
  }

  // The page is going: there is no time to wait for a request that is under way.
  leave() {
    this.keep();
    server.save(this.submitting ? this.url : `${this.url}draft/`, this.values);
  }

  followOtherTab({ key, newValue }) {
    // The other tab has handed this in, so ask the server how things stand.
    if (key === shelf.prefix + this.url && newValue === null) return this.noteReading();
    const kept = shelf.get(this.url);
    if (!(kept?.stamp > this.stamp)) return;
    this.adopt(kept.work, kept.stamp);
    // The other tab may close before it has sent this.
    this.unsent = true;
    this.submitting = kept.submit;
    this.showUnsent();
    this.sendIn(RETRY_FIRST_MS);
  }

  adopt(work, stamp) {
    this.take(work, stamp);
    this.onAdopt();
  }

  take(work, stamp) {
    this.work = { ...work, opened: [...new Set([...this.work.opened, ...work.opened])] };
    this.stamp = stamp;
    this.edits++;
    this.clock.atLeast(work.seconds);
  }
}
