// Sends work that an earlier page could not, for topics other than the one on the desk.

const LEFTOVER_RETRY_MS = 5000;

async function sendLeftovers() {
  let again = false;
  for (const url of shelf.namesUnder(embedded("connection").home)) {
    const entry = shelf.get(url);
    if (!entry || url === Desk.current.state?.url) continue;
    let reply = { outcome: "saved" };
    const values = { work: entry.work, stamp: entry.stamp };
    if (entry.submit) reply = await server.save(url, values);
    // A refused answer is still worth keeping as a draft.
    if (entry.submit ? reply.outcome === "refused" : entry.unsent) {
      reply = await server.save(`${url}draft/`, values);
    }
    if (["saved", "refused"].includes(reply.outcome)) shelf.clear(url, entry.stamp);
    // A topic that has gone is tried once a page, in case the 404 was a proxy's.
    else again ||= reply.status !== 404;
  }
  if (again) setTimeout(sendLeftovers, LEFTOVER_RETRY_MS);
}
