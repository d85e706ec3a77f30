// The tools in the header, copying, and what depends on the size of the window.

document.addEventListener("click", ({ target }) => {
  const { opens } = target.dataset;
  if (opens) for (const details of all(document, ".drawings")) details.open = opens === "all";
});

document.addEventListener("change", ({ target }) => {
  const { shows } = target.dataset;
  if (!shows) return;
  document.body.classList.toggle(`no-${shows}`, !target.checked);
  pin(shows === "chain" ? [] : pinned, current);
  if (shows !== "chain") return;
  for (const member of all(document, ".text [tabindex]")) member.tabIndex = target.checked ? 0 : -1;
});

// What a range holds of an element's text, with its own spaces and line breaks.
function textWithin(range, element) {
  if (!range.intersectsNode(element)) return "";
  const part = new Range();
  part.selectNodeContents(element);
  if (element.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (element.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return part.toString();
}

// The browser would put each row on a line of its own, with any open drawing's words between.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const ranges = Array.from({ length: selection.rangeCount }, (_, i) => selection.getRangeAt(i));
  const selected = (text) => ranges.map((range) => textWithin(range, text)).join("");
  const documents = all(document, "article:not([hidden])")
    .map((article) => all(article, ".text").map(selected).join(""))
    .filter(Boolean);
  if (!documents.length) return;
  event.clipboardData.setData("text/plain", documents.join("\n\n"));
  event.preventDefault();
});

// A sentence that stayed above its drawings would hide them, if it were long.
const heights = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    target.classList.toggle("short", contentRect.height <= innerHeight / 3);
  }
});
document.addEventListener(
  "toggle",
  ({ target }) => target.matches(".drawings") && heights.observe(target.previousElementSibling),
  { capture: true },
);

// In a notebook, the frame follows the page's height.
if (window.frameElement?.hasAttribute("data-koref")) {
  new ResizeObserver(() => {
    const { height } = document.documentElement.getBoundingClientRect();
    if (height) window.frameElement.style.height = `${Math.ceil(height)}px`;
  }).observe(document.documentElement);
}
