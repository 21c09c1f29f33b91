// On a narrow screen the sidebar is a strip that scrolls sideways: bring the current page into it.
document
  .querySelector('.sidebar [aria-current="page"]')
  ?.scrollIntoView({ block: "nearest", inline: "center" });
