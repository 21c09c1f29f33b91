// Requests to the server. Saving resolves to { outcome, body }, where the outcome is "saved",
// "refused" (body.error says why), "signedOut" or "unreachable".

const REQUEST_TIMEOUT_MS = 15000;
const RETRY_FIRST_MS = 500;
const RETRY_LONGEST_MS = 5000;
// Browsers let a request outlive its page only while such requests total under 64 kB.
const KEEPALIVE_BYTES = 20000;
// The text was corrected, or the work is no longer this person's. A new page says which.
const OUTDATED = new Set([403, 404, 409, 410]);

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const server = {
  // When the server's time was read. A slow page load must not make this tab's work look older.
  deskArrived: performance.getEntriesByType("navigation")[0]?.responseStart || performance.now(),

  save(url, values) {
    const body = JSON.stringify(values);
    return this.withFreshToken(async (headers) => {
      const response = await fetch(url, {
        method: "POST",
        body,
        headers: { ...headers, "Content-Type": "application/json" },
        keepalive: new TextEncoder().encode(body).length < KEEPALIVE_BYTES,
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      return this.read(response.status, response.headers.get("Ordinate-Saved"), await response.text());
    });
  },

  // Like save, and the body says what comes next.
  async advance(url, values) {
    const reply = await this.save(url, { ...values, frame: deskFrame.name });
    if (reply.outcome === "saved") this.deskArrived = performance.now();
    return reply;
  },

  // Their markup, however many tries it takes; null if they are outdated or no longer wanted.
  async articles(url, wanted = () => true) {
    for (let delay = RETRY_FIRST_MS; wanted(); delay = Math.min(2 * delay, RETRY_LONGEST_MS)) {
      // They are far longer than any other reply, so once they have begun they get more time.
      const patience = new AbortController();
      const timer = setTimeout(() => patience.abort(), REQUEST_TIMEOUT_MS);
      try {
        // A retry passes the cache by, which may hold a proxy's page.
        const cache = delay > RETRY_FIRST_MS ? "reload" : "default";
        const response = await fetch(url, { cache, signal: patience.signal });
        clearTimeout(timer);
        setTimeout(() => patience.abort(), 4 * REQUEST_TIMEOUT_MS);
        if (response.headers.has("Ordinate-Digest")) return await response.text();
        if (OUTDATED.has(response.status) || response.redirected) return null;
      } catch {
        // The network is away.
      }
      await pause(delay);
    }
    return null;
  },

  read(status, savedHeader, text) {
    let body = {};
    try {
      body = JSON.parse(text) ?? {};
    } catch {
      // A page, ours or a proxy's.
    }
    if (savedHeader) return { outcome: "saved", body };
    if (status === 422 && body.error) return { outcome: "refused", body };
    return { outcome: status === 403 ? "signedOut" : "unreachable", body, status };
  },

  // A 403 may only mean that the CSRF cookie has gone. Any page of the desk sets a new one.
  async withFreshToken(send) {
    const { home, csrfCookie } = embedded("connection");
    const attempt = () => {
      const token = document.cookie.match(new RegExp(`(?:^|; )${csrfCookie}=([^;]*)`));
      return send({ "X-CSRFToken": token?.[1] ?? "" });
    };
    try {
      const reply = await attempt();
      if (reply.outcome !== "signedOut") return reply;
      const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
      const page = await fetch(`${home}answers/`, { method: "HEAD", signal });
      return page.ok ? await attempt() : reply;
    } catch {
      return { outcome: "unreachable" };
    }
  },
};
