// The ordering desk's keyboard. `press` says whether it used the key.

class OrderingKeys {
  constructor(board) {
    Object.assign(this, { board, rows: board.rows, liftedFrom: null, anchor: null });
    // Moving a row blurs it for a moment, so look once the move is over.
    this.rows.list.addEventListener("focusout", () =>
      setTimeout(() => this.liftedRow === document.activeElement || this.putDown()),
    );
  }

  press(event, letter) {
    const { board, rows } = this;
    const name = keyName(event);
    if (event.ctrlKey || event.metaKey) {
      if (name !== "z" && name !== "y") return false;
      board.actions[name === "y" || event.shiftKey ? "redo" : "undo"]();
    } else if (letter === "p" || (name === "escape" && board.previewing)) {
      board.actions.preview();
    } else if (board.previewing) {
      return false;
    } else if (["arrowup", "arrowdown", "home", "end"].includes(name)) {
      this.travel(event, name);
    } else if (!rows.picked) {
      return false;
    } else if (name === " " && event.target.matches("[data-extract]")) {
      if (this.liftedRow) this.putDown();
      else this.lift(event.target);
    } else if (name === "escape") {
      this.escape();
    } else if (letter === "m") {
      askPosition(board, rows.picked);
    } else if (letter === "x") {
      rows.toggle(rows.picked);
    } else {
      return false;
    }
    return true;
  }

  travel(event, name) {
    const { board, rows } = this;
    const { order } = board.sequence;
    const from = rows.picked;
    if (!from) return rows.focus(order[0]);
    const step = { arrowup: -1, arrowdown: 1, home: -order.length, end: order.length }[name];
    if (event.altKey || this.liftedRow) {
      board.nudge(from, step, "keys");
      return rows.focus(from);
    }
    const to = order[Math.max(0, Math.min(order.indexOf(from) + step, order.length - 1))];
    this.anchor = event.shiftKey ? (rows.selected.has(from) && this.anchor) || from : null;
    if (this.anchor) rows.selectBetween(this.anchor, to);
    rows.focus(to);
  }

  lift(row) {
    this.liftedRow = row;
    this.liftedFrom = this.board.sequence.order;
    row.classList.add("lifted");
    announce(phrase("lifted"));
  }

  putDown() {
    if (!this.liftedRow) return;
    const { order } = this.board.sequence;
    const number = order.indexOf(this.liftedRow.dataset.extract) + 1;
    this.liftedRow.classList.remove("lifted");
    this.liftedRow = null;
    announce(phrase("dropped", { number, total: order.length }));
  }

  escape() {
    if (!this.liftedRow) return this.rows.select([]);
    this.board.sequence.rewind(this.liftedFrom);
    this.rows.scrollTo(this.rows.picked);
    this.putDown();
  }
}
