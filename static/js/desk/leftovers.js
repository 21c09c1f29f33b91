// Sends work that an earlier page could not, for topics other than the one on the desk.

const LEFTOVER_RETRY_MS = 5000;

async function sendLeftovers() {
  let again = false;
  for (const url of shelf.namesUnder(embedded("connection").home)) {
    const entry = shelf.get(url);
    if (!entry || url === Desk.current?.draft?.url) continue;
    let outcome = "saved";
    const values = { work: JSON.stringify(entry.work), stamp: entry.stamp };
    if (entry.submit) ({ outcome } = await server.save(url, values));
    // A refused answer is still worth keeping as a draft.
    if (entry.submit ? outcome === "refused" : entry.unsent) {
      ({ outcome } = await server.save(`${url}draft/`, values));
    }
    if (outcome === "saved" || outcome === "refused") shelf.clear(url, entry.stamp);
    else again = true;
  }
  if (again) setTimeout(sendLeftovers, LEFTOVER_RETRY_MS);
}
