// Dragging, by SortableJS. A mouse may grab a row anywhere; a finger only by its handle, so that
// the rest of the row still scrolls the page.

function enableDragging(board) {
  const { list } = board.rows;
  let pointerY = null;
  const sortable = new Sortable(list, {
    animation: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 140,
    direction: "vertical",
    // The browser's own drag and drop neither scrolls a pane reliably nor works by touch.
    forceFallback: true,
    fallbackOnBody: true,
    fallbackTolerance: 3,
    scrollSensitivity: 80,
    scrollSpeed: 14,
    filter: "button, label",
    preventOnFilter: false,
    ghostClass: "landing",
    fallbackClass: "in-hand",
    onStart({ item }) {
      const { length } = board.rows.blockOf(item.dataset.extract);
      list.classList.add("dragging");
      list.classList.toggle("dragging-block", length > 1);
      // The copy under the pointer is only a picture.
      Sortable.ghost.removeAttribute("data-extract");
      Sortable.ghost.setAttribute("aria-hidden", true);
      if (length > 1) Sortable.ghost.dataset.count = length;
    },
    onEnd({ item, oldIndex }) {
      list.classList.remove("dragging", "dragging-block");
      settleFlick(list, item, oldIndex, pointerY);
      board.dropped(item.dataset.extract);
    },
  });
  const { signal } = board.desk;
  list.parentElement.addEventListener(
    "pointerdown",
    ({ pointerType }) => sortable.option("handle", pointerType === "mouse" ? null : ".handle"),
    { capture: true },
  );
  document.addEventListener("pointermove", (event) => (pointerY = event.clientY), { signal });
  signal.addEventListener("abort", () => sortable.destroy());
}

// SortableJS looks at the pointer every 50 ms, so a quick drop would land short of its mark.
function settleFlick(list, item, oldIndex, pointerY) {
  const rows = [...list.children];
  const y = pointerY - list.getBoundingClientRect().top;
  const under = Math.max(0, rows.findLastIndex((row) => row.offsetTop <= y));
  const landed = rows.indexOf(item);
  const edge = rows[under].offsetTop + rows[under].offsetHeight / 2;
  const pastMiddle = under > landed ? y >= edge : y <= edge;
  if (Math.abs(under - landed) > 1 || (under !== landed && landed === oldIndex && pastMiddle)) {
    rows[under][under > landed ? "after" : "before"](item);
  }
}
