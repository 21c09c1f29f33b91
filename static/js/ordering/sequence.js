// The order itself, with its history. It knows nothing of the page.

const MOST_MOVES_RECORDED = 2000;

class Sequence {
  constructor(draft, onChange) {
    Object.assign(this, { draft, onChange, past: [], future: [] });
  }

  get order() {
    return this.draft.work.order;
  }

  // Put `keys` together, in their present order, so that the first stands at `index`.
  move(keys, index, how) {
    const block = this.order.filter((key) => keys.includes(key));
    const order = this.order.filter((key) => !keys.includes(key));
    const to = Math.max(0, Math.min(index, order.length));
    order.splice(to, 0, ...block);
    return this.change(order, how, { extracts: block, to: to + 1 });
  }

  change(order, how, move) {
    if (JSON.stringify(order) === JSON.stringify(this.order)) return false;
    this.past.push(this.order);
    this.future = [];
    this.apply(order, how, move);
    return true;
  }

  undo() {
    return this.travel(this.past, this.future, "undo");
  }

  redo() {
    return this.travel(this.future, this.past, "redo");
  }

  travel(from, to, how) {
    if (!from.length) return false;
    to.push(this.order);
    this.apply(from.pop(), how);
    return true;
  }

  // Go back to an order of the past, as if nothing had been done since.
  rewind(order) {
    const index = this.past.lastIndexOf(order);
    if (index < 0) return;
    this.past.length = index;
    if (order.some((key, place) => key !== this.order[place])) this.apply(order, "undo");
    else this.onChange();
  }

  forget() {
    this.past = [];
    this.future = [];
  }

  // Any change can be recorded as one move of the stretch that differs, so the record replays.
  apply(order, how, move = this.stretchChangedBy(order)) {
    const record = { ...move, how, seconds: this.draft.clock.seconds };
    const { moves } = this.draft.work;
    if (moves.length < MOST_MOVES_RECORDED) moves.push(record);
    this.draft.change({ order, confirmed: false });
    this.onChange();
  }

  stretchChangedBy(order) {
    const differs = (key, index) => key !== this.order[index];
    const first = order.findIndex(differs);
    return { extracts: order.slice(first, order.findLastIndex(differs) + 1), to: first + 1 };
  }
}
