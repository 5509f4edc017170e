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

setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
document.getElementById("theme").addEventListener("click", () => {
  setTheme(document.documentElement.dataset.theme !== "dark");
});
