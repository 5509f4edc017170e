// What the other scripts share. Text only ever enters the page as text nodes.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// A name that does not fit loses its middle, since two versions of a bot differ at the end.
function keepEnd(holder) {
  const letters = Array.from(new Intl.Segmenter().segment(holder.textContent), (each) => each.segment);
  const cut = letters.length > 8 ? -4 : letters.length;
  holder.replaceChildren(...[letters.slice(0, cut), letters.slice(cut)].map((part) => element("span", "", part.join(""))));
  holder.classList.add("clipped");
  holder.dir = "auto";
  return holder;
}

function amount(value, digits = 2, signDisplay = "auto") {
  const rounded = Number(value.toFixed(digits)) || 0;
  return rounded.toLocaleString("en", { maximumFractionDigits: digits, signDisplay }).replace("-", "−");
}

function signed(value, digits = 2) {
  return amount(value, digits, "exceptZero");
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  dispatchEvent(new Event("themechange"));
}

document.querySelectorAll(".name > :last-child, .tabs button > span").forEach(keepEnd);
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
document.getElementById("theme").addEventListener("click", () => {
  setTheme(document.documentElement.dataset.theme !== "dark");
});
