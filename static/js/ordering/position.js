// The dialog that sends a sentence, or a block, to a position with one click.

function askPosition(board, key) {
  const dialog = document.getElementById("position");
  const block = board.rows.blockOf(key);
  const { order } = board.sequence;
  const last = order.length - block.length + 1;
  const input = dialog.querySelector("input");
  const go = (number) => {
    dialog.close();
    board.move(key, number - 1, "position");
    board.rows.focus(key);
  };
  const buttons = Array.from({ length: last }, (_, index) => {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "button", textContent: index + 1 });
    button.setAttribute("aria-current", order[index] === block[0]);
    button.addEventListener("click", () => go(index + 1));
    return button;
  });
  dialog.querySelector(".positions").replaceChildren(...buttons);
  dialog.querySelector(".moving").textContent =
    block.length > 1 ? phrase("selected", { count: block.length }) : board.textOf(key);
  Object.assign(input, { max: last, value: "" });
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    go(input.valueAsNumber);
  };
  // On a phone, focus in the field would raise a keyboard over the buttons.
  input.autofocus = !matchMedia("(pointer: coarse)").matches;
  dialog.showModal();
}
