// While Japanese or Chinese is being composed, the keys are the input method's: Enter accepts a
// word, Escape drops it, arrows choose one. No other listener hears them, so none needs a check.

// Safari ends the composition before the keydown that ended it, which has only this code to show.
const IME_KEY_CODE = 229;

addEventListener(
  "keydown",
  (event) => {
    if (!event.isComposing && event.keyCode !== IME_KEY_CODE) return;
    event.stopImmediatePropagation();
    // Nor may the browser itself send the form, close the dialog or empty the search box.
    const sends = event.key === "Enter" && event.target.matches("input");
    if (sends || event.key === "Escape") event.preventDefault();
  },
  { capture: true },
);
