// The up and down buttons of a topic's right order. The form sends only the numbers.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-arranging] [data-move]");
  if (!button) return;
  const row = button.closest("li");
  const list = row.parentElement;
  const place = (item) => item.querySelector("input");
  // Numbers that were typed are honoured first.
  const rows = [...list.children].sort((a, b) => place(a).value - place(b).value);
  const from = rows.indexOf(row);
  const to = Math.min(Math.max(from + Number(button.dataset.move), 0), rows.length - 1);
  rows.splice(to, 0, ...rows.splice(from, 1));
  rows.forEach((item, index) => (place(item).value = index + 1));
  list.append(...rows);
  button.focus();
  list.parentElement.querySelector("[data-moved]").textContent = `Now ${to + 1} of ${rows.length}.`;
});
