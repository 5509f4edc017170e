// What the report's scripts share. Text only ever enters the page as text nodes.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

function formatAmount(value, digits = 2, signDisplay = "auto") {
  const rounded = Number(value.toFixed(digits)) || 0; // never minus zero
  return rounded
    .toLocaleString("en", { maximumFractionDigits: digits, signDisplay })
    .replace("-", "−");
}

function formatSigned(value, digits = 2) {
  return formatAmount(value, digits, "exceptZero");
}

// A long table opens at the hero, or at the user's bot.
for (const box of document.querySelectorAll(".scroll.tall")) {
  const own = box.querySelector(".subject.first");
  if (own) {
    box.scrollTop = own.offsetTop - box.clientHeight / 3;
  }
}
