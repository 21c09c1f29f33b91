// Work that is kept on this device, so that it outlives a reload, a closed tab or a dead network.
// An entry is { work, stamp, unsent, submit }, filed under its assignment's address.

const shelf = {
  get prefix() {
    return embedded("connection").shelf;
  },

  get(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      return null;
    }
  },

  // What this tab put there last need not be parsed again, with all its moves.
  stampOf(name) {
    try {
      if (localStorage.getItem(this.prefix + name) === this.last?.text) return this.last.stamp;
    } catch {
      // As for `get`.
    }
    return this.get(name)?.stamp;
  },

  // False where the browser forbids storage or has no room.
  put(name, entry) {
    // A researcher's trial has no shelf.
    if (!this.prefix) return false;
    try {
      this.last = { text: JSON.stringify(entry), stamp: entry.stamp };
      localStorage.setItem(this.prefix + name, this.last.text);
      return true;
    } catch {
      return false;
    }
  },

  // Only if nothing newer has been put there since.
  clear(name, stamp) {
    if (this.get(name)?.stamp <= stamp) localStorage.removeItem(this.prefix + name);
  },

  namesUnder(path) {
    try {
      const { prefix } = this;
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(prefix + path))
        .map((key) => key.slice(prefix.length));
    } catch {
      return [];
    }
  },
};
