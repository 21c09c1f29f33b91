// A desk on its way: its markup is here, and its articles may still be coming.

// For so long, nothing is said of articles that have not come.
const ARTICLES_PATIENCE_MS = 3000;

class Delivery {
  // What the reply to a submit or a skip brings. The old desk stays in view while this is quick.
  static async of(body) {
    if (body.go) return { go: body.go };
    const delivery = new Delivery(deskFrame.build(body), { whole: Boolean(body.html) });
    await delivery.overdue;
    return delivery;
  }

  // A desk that came whole from the server is the frame for those after it.
  constructor(root, { whole }) {
    Object.assign(this, { root, state: stateOf(root), wanted: true });
    if (whole) this.frame = { name: this.state?.frame, html: root.outerHTML };
    // Resolves to false if the articles are outdated.
    this.furnished = this.furnish();
    this.overdue = Promise.race([this.furnished, pause(ARTICLES_PATIENCE_MS)]);
  }

  get waiting() {
    return this.root.matches(".waiting");
  }

  async furnish() {
    if (!this.waiting) return true;
    const html = await server.articles(this.state.articles, () => this.wanted);
    if (html) deskFrame.furnish(this.root, this.state, html);
    return Boolean(html);
  }
}
