// Tables that the reader has unfolded stay open when a live page refreshes.
(() => {
  let open = [];

  document.addEventListener("htmx:beforeSwap", () => {
    open = [...document.querySelectorAll("#live details[id][open]")].map((details) => details.id);
  });

  // In the capture phase, so the page has its full height before the reader's place is restored.
  document.addEventListener(
    "htmx:afterSwap",
    () => open.forEach((id) => document.getElementById(id)?.setAttribute("open", "")),
    true,
  );
})();
