"use strict";

const MEMBERS = "aside [data-chain], body:not(.no-chain) .chain";

const all = (root, selector) => [...root.querySelectorAll(selector)];

// A light marks one set of elements at a time with its class.
function light(name) {
  let lit = [];
  return (elements) => {
    for (const element of lit) element.classList.remove(name);
    lit = elements;
    for (const element of lit) element.classList.add(name);
  };
}
const lightChain = light("lit");
const lightWords = light("aligned");
const lightCurrent = light("current");

// Chains and tokens are numbered within their document.
function chainOf(element) {
  return all(element.closest("article"), `[data-chain="${element.dataset.chain}"]`);
}

function tokenRange(element) {
  const { token, tokens } = element.dataset;
  return tokens ? tokens.split(" ").map(Number) : [Number(token), Number(token) + 1];
}

// A node or an eojeol lights its tokens and what shares them in the other drawing.
// A token lights its nodes and its eojeol.
function wordsOf(element) {
  const [start, end] = tokenRange(element);
  const drawing = element.closest("figure");
  const shapes = all(element.closest(".sentence"), "[open] [data-tokens]").filter((shape) => {
    const [from, to] = tokenRange(shape);
    return from < end && start < to && shape.closest("figure") !== drawing;
  });
  if (!drawing) return shapes;
  const tokens = element.closest("article").querySelectorAll("[data-token]");
  return [element, ...shapes, ...Array.from({ length: end - start }, (_, i) => tokens[start + i])];
}

let pinned = null; // a mention or a button of the chain that stays lit

// Light what is pointed at, or else what has the keyboard's focus, or else what is pinned.
function point(target) {
  const focused = document.activeElement?.matches(":focus-visible") ? document.activeElement : null;
  const find = (selector) => target?.closest(selector) ?? focused?.closest(selector);
  const mention = find(MEMBERS) ?? pinned;
  const word = find("[data-token], [data-tokens]");
  lightChain(mention ? chainOf(mention) : []);
  lightWords(word ? wordsOf(word) : []);
}

const mentionsOf = (element) => chainOf(element).filter((m) => m.matches(".chain[tabindex]"));

function pin(element) {
  for (const [member, isOn] of [[pinned, false], [element, true]]) {
    if (!member) continue;
    const aside = member.closest("article").querySelector("aside");
    const mentions = mentionsOf(member);
    const place = mentions.indexOf(member) + 1;
    aside.querySelector(`[data-chain="${member.dataset.chain}"]`).setAttribute("aria-pressed", isOn);
    aside.querySelector(".hint").hidden = isOn;
    aside.querySelector(".steps").hidden = !isOn;
    aside.querySelector("output").value = `${place || "–"} / ${mentions.length}`;
  }
  pinned = element;
  lightCurrent([]);
  point(null);
}

// Go to the chain's next (1) or previous (-1) mention, round and round.
function step(from, direction) {
  const mentions = mentionsOf(from);
  const place = mentions.indexOf(from);
  const next = mentions.at((place < 0 ? Math.min(direction, 0) : place + direction) % mentions.length);
  pin(next);
  lightCurrent([next]);
  next.scrollIntoView({ block: "nearest" });
  return next;
}

function toggle(element) {
  pin(pinned && chainOf(element).includes(pinned) ? null : element);
}

document.addEventListener("pointerover", (event) => point(event.target));
document.addEventListener("focusin", (event) => point(event.target));
document.addEventListener("focusout", () => point(null));
document.documentElement.addEventListener("pointerleave", () => point(null));

document.addEventListener("click", ({ target }) => {
  const member = target.closest(MEMBERS);
  const { step: direction, opens } = target.dataset;
  if (member) toggle(member);
  if (direction) step(pinned, Number(direction));
  if (opens) for (const details of all(document, ".drawings")) details.open = opens === "all";
});

document.addEventListener("change", ({ target }) => {
  document.body.classList.toggle(`no-${target.dataset.shows}`, !target.checked);
  if (target.dataset.shows !== "chain") return;
  pin(null);
  for (const mention of all(document, ".chain[tabindex]")) mention.tabIndex = target.checked ? 0 : -1;
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const member = event.target.closest("[data-chain]");
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Escape") pin(null);
  else if (member && direction) step(member, direction).focus();
  else if (member?.matches(".chain") && ["Enter", " "].includes(event.key)) toggle(member);
  else return;
  event.preventDefault();
});

// In a notebook, the frame follows the page's height.
if (window.frameElement?.hasAttribute("data-koref")) {
  new ResizeObserver(() => {
    const { height } = document.documentElement.getBoundingClientRect();
    if (height) window.frameElement.style.height = `${Math.ceil(height)}px`;
  }).observe(document.documentElement);
}
