// What the report's scripts share. Text only ever enters the page as text nodes.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const { element } = PokerTable;

function amount(value, digits = 2, signDisplay = "auto") {
  const rounded = Number(value.toFixed(digits)) || 0;
  return rounded.toLocaleString("en", { maximumFractionDigits: digits, signDisplay }).replace("-", "−");
}

function signed(value, digits = 2) {
  return amount(value, digits, "exceptZero");
}
