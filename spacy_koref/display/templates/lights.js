"use strict";
// Lights a referent's mentions, or a node's words, and walks along them.

const MEMBERS = "body:not(.no-chain) [data-referent]";
const STOPS = ".text [tabindex]:not(.no-subject .subject > .who, .no-quote .quote > .who)";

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
const lightReferent = light("lit");
const lightWords = light("aligned");
const lightCurrent = light("current");

// Referents and tokens are numbered within their document.
const membersIn = (article, numbers) => all(article, numbers.map((n) => `[data-referent="${n}"]`).join());
const membersOf = (member) => membersIn(member.closest("article"), [member.dataset.referent]);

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

const bar = document.querySelector(".steps");
let pinned = []; // the members that stay lit
let current = null; // the one of them from which the next step starts
let pointed = null;

// Light what is pointed at, or else what has the keyboard's focus, or else what is pinned.
function point(target) {
  const focused = document.activeElement?.matches(":focus-visible") ? document.activeElement : null;
  const find = (selector) => target?.closest(selector) ?? focused?.closest(selector);
  const member = find(MEMBERS);
  const word = find("[data-token], [data-tokens]");
  lightReferent(member && !pinned.includes(member) ? membersOf(member) : pinned);
  lightWords(word ? wordsOf(word) : []);
  pointed = target;
}

const stops = () => pinned.filter((member) => member.matches(STOPS) && !member.closest("[hidden]"));

function pin(members, from = null) {
  const buttons = (list) => list.filter((member) => member.matches("button"));
  for (const button of buttons(pinned)) button.setAttribute("aria-pressed", false);
  for (const button of buttons(members)) button.setAttribute("aria-pressed", true);
  pinned = members;
  current = from;
  const places = stops();
  bar.hidden = !places.length;
  bar.querySelector("span").textContent = buttons(members)[0]?.querySelector("span").textContent;
  bar.querySelector("output").value = `${places.indexOf(from) + 1 || "–"} / ${places.length}`;
  lightCurrent([]);
  point(null);
}

// Go to the next (1) or previous (-1) place, round and round.
function step(direction) {
  const places = stops();
  const place = places.indexOf(current);
  const first = Math.max(0, places.findIndex((each) => current?.closest("article").contains(each)));
  const next = places.at((place < 0 ? first + Math.min(direction, 0) : place + direction) % places.length);
  if (!next) return;
  pin(pinned, next);
  lightCurrent([next]);
  // A notebook around the page must not scroll too, or the bar would move with it.
  next.scrollIntoView({ block: "nearest", container: "nearest" });
}

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= bar.getBoundingClientRect().top;
}

function toggle(member) {
  if (pinned.includes(member)) return pin([]);
  pin(membersOf(member), member);
  if (member.matches("button") && !stops().some(isInSight)) step(1);
}

// Not pointerover, which also fires when a step scrolls another mention under a resting pointer.
for (const type of ["pointermove", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => target === pointed || point(target));
}
document.addEventListener("focusin", (event) => point(event.target));
document.addEventListener("focusout", () => point(null));
document.documentElement.addEventListener("pointerleave", () => point(null));

document.addEventListener("click", ({ target }) => {
  const member = target.closest(MEMBERS);
  if (member) toggle(member);
  if (target.dataset.step) step(Number(target.dataset.step));
  if ("unpins" in target.dataset) pin([]);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const member = event.target.closest(MEMBERS);
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Escape") return pin([]);
  if (member && direction) {
    pin(pinned.includes(member) ? pinned : membersOf(member), member);
    step(direction);
    current.focus();
  } else if (member?.matches("span") && ["Enter", " "].includes(event.key)) toggle(member);
  else return;
  event.preventDefault();
});
