// Keeps a page's polling alive on a bad network.

// htmx waits for ever by default, and sends no poll while the last is unanswered.
htmx.config.timeout = 60000;

// A proxy may answer "200 OK" with a page of its own. htmx would swap in the nothing that
// hx-select finds there, and so remove the element that polls.
document.addEventListener(
  "htmx:beforeSwap",
  ({ target, detail }) => {
    const wanted = target.getAttribute("hx-select");
    if (!wanted || !detail.shouldSwap) return;
    detail.shouldSwap = detail.serverResponse.includes(`id="${wanted.slice(1)}"`);
  },
  true,
);
