// Dragging, by SortableJS. A mouse may grab a row anywhere; a finger only by its handle, so that
// the rest of the row still scrolls the page.

const SCROLL_ZONE_PX = 64;
// Less than this is a shaky hand, not a change of direction.
const TREMOR_PX = 8;
const REPEAT_MS = 50;

function enableDragging(board) {
  const { list } = board.rows;
  const { root, signal } = board.desk;
  const pane = list.parentElement;
  const pointer = { x: 0, y: 0, turnedAt: 0, heading: 0 };
  let abandoned = false;
  let justDropped = false;
  let repeating;

  // SortableJS ignores a move that comes within 30 ms of another when it decides to scroll. Were
  // that the last one, a pointer held at the edge would wait for ever.
  const repeatMove = () => {
    const place = { clientX: pointer.x, clientY: pointer.y };
    for (const type of ["pointermove", "mousemove"]) {
      document.dispatchEvent(new PointerEvent(type, place));
    }
  };
  const drop = (item) => {
    justDropped = pointer.heading !== 0;
    setTimeout(() => (justDropped = false));
    if (abandoned) return board.draw();
    settleFlick(list, item, pointer);
    board.dropped(item.dataset.extract);
  };
  let sortable;
  const options = {
    animation: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 140,
    direction: "vertical",
    // The browser's own drag and drop neither scrolls a pane reliably nor works by touch.
    forceFallback: true,
    fallbackOnBody: true,
    fallbackTolerance: 3,
    // Named, so that it still scrolls when the pointer overshoots its edge.
    scroll: pane,
    scrollSpeed: 14,
    filter: "button, label",
    preventOnFilter: false,
    ghostClass: "landing",
    fallbackClass: "in-hand",
    onStart({ item }) {
      const { length } = board.rows.blockOf(item.dataset.extract);
      repeating = setInterval(repeatMove, REPEAT_MS);
      list.classList.add("dragging");
      list.classList.toggle("dragging-block", length > 1);
      // The copy under the pointer is only a picture.
      Sortable.ghost.removeAttribute("data-extract");
      Sortable.ghost.setAttribute("aria-hidden", true);
      if (length > 1) Sortable.ghost.dataset.count = length;
    },
    // A flick can be over before SortableJS has started a drag, and then it ends none.
    onUnchoose({ item }) {
      if (!list.matches(".dragging") && pointer.heading) queueMicrotask(() => drop(item));
    },
    onEnd({ item }) {
      clearInterval(repeating);
      list.classList.remove("dragging", "dragging-block");
      drop(item);
    },
  };

  const press = ({ pointerType, clientY }) => {
    Object.assign(pointer, { y: clientY, turnedAt: clientY, heading: 0 });
    abandoned = false;
    // Set up only now, in time to hear this press, so that the desk is ready sooner.
    sortable ??= new Sortable(list, options);
    // On a narrow screen the footer lies over the edge at which the page would start to scroll.
    const foot = root.querySelector(".desk-foot");
    const covered = getComputedStyle(foot).position === "sticky" ? foot.offsetHeight : 0;
    sortable.option("scrollSensitivity", SCROLL_ZONE_PX + covered);
    sortable.option("handle", pointerType === "mouse" ? null : ".handle");
  };
  const follow = ({ clientX, clientY }) => {
    Object.assign(pointer, { x: clientX, y: clientY });
    if (Math.abs(clientY - pointer.turnedAt) < TREMOR_PX) return;
    pointer.heading = Math.sign(clientY - pointer.turnedAt);
    pointer.turnedAt = clientY;
  };
  // No shortcut may rearrange the list under a drag.
  const holdKeys = (event) => {
    if (!list.matches(".dragging")) return;
    event.stopPropagation();
    if (event.key !== "Escape") return;
    abandoned = true;
    // SortableJS has no call that ends a drag. It listens for one of these, by browser.
    for (const type of ["pointerup", "mouseup"]) document.dispatchEvent(new MouseEvent(type));
  };
  pane.addEventListener("pointerdown", press, { capture: true });
  // Firefox follows a drop with a click on the row, which would open the sentence's article.
  pane.addEventListener("click", (event) => justDropped && event.stopPropagation(), { capture: true });
  document.addEventListener("pointermove", follow, { signal, capture: true });
  document.addEventListener("keydown", holdKeys, { signal, capture: true });
  signal.addEventListener("abort", () => {
    clearInterval(repeating);
    sortable?.destroy();
  });
}

// SortableJS looks at the pointer every 50 ms, so a quick drop would land short of its mark.
// A neighbour behind the pointer's heading is only a tall row that has just made way.
function settleFlick(list, item, pointer) {
  const rows = [...list.children];
  const y = pointer.y - list.getBoundingClientRect().top;
  const under = Math.max(0, rows.findLastIndex((row) => row.offsetTop <= y));
  const shortBy = under - rows.indexOf(item);
  if (Math.abs(shortBy) > 1 || (shortBy && shortBy === pointer.heading)) {
    rows[under][shortBy > 0 ? "after" : "before"](item);
  }
}
