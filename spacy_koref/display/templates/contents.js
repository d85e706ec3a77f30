// Narrows the documents down to those that hold some words, or that name someone.

function watchContents(nav) {
  const input = nav.querySelector("input");
  const output = nav.querySelector("output");
  const clear = nav.querySelector("[data-clears]");
  const articles = all(document, "article");
  const entries = all(nav, ".documents li");
  const names = all(nav, "[data-places]");
  const total = output.value;
  const fold = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ");
  const textOf = (article) => {
    const sentences = all(article, ".text").map((text) => text.textContent);
    return fold(`${article.querySelector("h2").textContent} ${sentences.join("")}`);
  };
  const placesOf = (name) =>
    Object.entries(JSON.parse(name.dataset.places)).map(([index, referents]) => ({
      article: articles[index],
      referents,
    }));
  let texts = null; // read when the first word is typed
  let picked = null;

  function narrow(name) {
    picked?.setAttribute("aria-pressed", false);
    picked = name;
    picked?.setAttribute("aria-pressed", true);
    const words = fold(input.value).split(" ").filter(Boolean);
    const holdsWords = (text) => words.every((word) => text.includes(word));
    if (words.length) texts ??= articles.map(textOf);
    const found = new Set(articles.filter((_, index) => holdsWords(texts?.[index])));
    // Words that are part of some names ask for those. Others ask who is in the documents found.
    const spelled = new Set(names.filter((each) => holdsWords(fold(each.firstChild.textContent))));
    for (const each of names) {
      const isFound = placesOf(each).some(({ article }) => found.has(article));
      each.parentElement.hidden = !isFound || (spelled.size > 0 && !spelled.has(each));
    }
    const places = name ? placesOf(name) : [];
    const naming = new Set(places.map(({ article }) => article));
    articles.forEach((article, index) => {
      article.hidden = entries[index].hidden = !found.has(article) || (name && !naming.has(article));
    });
    const shown = articles.filter((article) => !article.hidden).length;
    clear.hidden = !name && !words.length;
    output.value = clear.hidden ? total : `${shown} of ${total}`;
    pin(places.flatMap(({ article, referents }) => membersIn(article, referents)));
  }

  input.addEventListener("input", () => narrow(null));
  for (const name of names) name.addEventListener("click", () => narrow(name === picked ? null : name));
  clear.addEventListener("click", () => {
    input.value = "";
    narrow(null);
  });
}

all(document, "nav").forEach(watchContents);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  const target = document.querySelector(link.getAttribute("href"));
  // A name that is kept lit is followed from this document on, if it is there.
  const member = pinned.find((each) => target.contains(each));
  if (target.matches("article")) pin(member ? pinned : [], member);
  // In a notebook's frame, a link to a part of this page would load the notebook itself.
  if (location.protocol !== "about:") return;
  event.preventDefault();
  target.scrollIntoView({ container: "nearest" });
});
