// A button with data-copy-links copies the links inside the element that it names.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy-links]");
  if (!button) return;
  const scope = document.getElementById(button.dataset.copyLinks);
  const links = [...scope.querySelectorAll("code")];
  const status = document.getElementById("copy-status");
  const label = (button.dataset.label ??= button.firstChild.textContent);
  try {
    await navigator.clipboard.writeText(links.map((link) => link.textContent).join("\n"));
    status.textContent = `Copied ${button.dataset.what}.`;
    button.firstChild.textContent = "Copied";
    setTimeout(() => (button.firstChild.textContent = label), 1500);
  } catch {
    // Browsers offer the clipboard only over HTTPS and on localhost.
    getSelection().selectAllChildren(links.length === 1 ? links[0] : scope);
    status.textContent = "Selected. Press Ctrl+C or ⌘C to copy.";
  }
});
