// The page's translated wording, and the voice that screen readers hear.

function phrase(name, values = {}) {
  const wording = document.getElementById("phrases").content.querySelector(`[data-name="${name}"]`);
  return wording.textContent.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

function announce(text) {
  // A new node is read out even when its text repeats the last one's.
  const line = document.createElement("p");
  line.textContent = text;
  document.getElementById("announcer").replaceChildren(line);
}

function embedded(id) {
  return JSON.parse(document.getElementById(id).textContent);
}
