// Download links follow the page's filters at once, with nothing to apply. A form that names a
// group holds only for the links of that group.
(() => {
  function follow() {
    const forms = [...document.querySelectorAll("form[data-filters-downloads]")];
    for (const link of document.querySelectorAll("a[data-filtered]")) {
      const chosen = forms
        .filter((form) => ["", link.dataset.filtered].includes(form.dataset.filtersDownloads))
        .flatMap((form) => [...new FormData(form)]);
      chosen.push(["progress", new URLSearchParams(link.search).get("progress")]);
      link.search = new URLSearchParams(chosen.filter(([, value]) => value));
    }
  }

  document.addEventListener("change", follow);
  // On Back or a reload, the browser restores the choices without a change event.
  document.addEventListener("click", follow, true);
  addEventListener("pageshow", follow);
})();
