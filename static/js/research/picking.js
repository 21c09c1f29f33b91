// Counts the sentences picked on a topic's page, and warns before changes are left unsaved.
for (const form of document.querySelectorAll("[data-picking]")) {
  const boxes = [...form.querySelectorAll("[type=checkbox]")];
  const changed = () => boxes.some((box) => box.checked !== box.defaultChecked);
  let saving = false;
  const show = () => {
    const count = boxes.filter((box) => box.checked === (box.name === "pick")).length;
    const unsaved = changed() || form.dataset.picking === "unsaved";
    form.querySelector("[data-picked]").textContent =
      `${count} picked${unsaved ? ", not saved yet" : ""}`;
  };
  form.addEventListener("change", show);
  form.addEventListener("submit", () => (saving = true));
  addEventListener("pageshow", () => {
    saving = false;
    show();
  });
  addEventListener("beforeunload", (event) => {
    if (changed() && !saving) event.preventDefault();
  });
}
