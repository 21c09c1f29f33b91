// The dialog in which a topic is flagged or skipped.

function wireNoteDialog(desk) {
  const dialog = desk.root.querySelector("#note");
  const form = dialog.querySelector("form");
  const error = form.querySelector(".error");
  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const values = Object.fromEntries(new FormData(form, event.submitter));
    const url = `${desk.draft.url}note/`;
    const skipping = values.kind === "skip";
    if (skipping) {
      values.comment = desk.comment.value;
      values.seconds = desk.draft.clock.seconds;
    }
    const reply = await (skipping ? server.advance(url, values) : server.save(url, values));
    const next = skipping && reply.outcome === "saved" && (await Delivery.of(reply.body));
    busy = false;
    error.hidden = reply.outcome === "saved";
    if (!error.hidden) {
      error.textContent = reply.body?.error ?? phrase("notSent");
    } else if (skipping) {
      desk.moveOn(next);
    } else {
      form.reset();
      dialog.close();
      desk.toast(phrase("flagged"));
    }
  });
}
