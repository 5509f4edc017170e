// Opens the report's example hands in the replayer.
"use strict";
{
  const allLinks = [...document.querySelectorAll(".hand-link")];
  const choose = Replayer.attach((key) => {
    const link = allLinks[key];
    if (!link) {
      return null;
    }
    const ofThisAgent = [...link.closest(".agent").querySelectorAll(".hand-link")];
    return {
      hand: DATA.hands[link.dataset.hand],
      seat: Number(link.dataset.seat),
      decision: Number(link.dataset.step),
      subtitle: link.closest(".leak, .fault").querySelector("p").textContent,
      others: ofThisAgent.map((each) => allLinks.indexOf(each)),
    };
  });
  for (const [key, link] of allLinks.entries()) {
    link.addEventListener("click", () => choose(key));
  }
}
