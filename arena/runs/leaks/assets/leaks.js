// Opens a leak's example hands in the replayer: each as it was played, then with the change.
"use strict";
{
  const allLinks = [...document.querySelectorAll(".hand-link")];
  const choose = Replayer.attach((key) => {
    const link = allLinks[key];
    if (!link) {
      return null;
    }
    const ofThisLeak = [...link.closest("li").querySelectorAll(".hand-link")];
    return {
      hand: DATA.hands[link.dataset.hand],
      seat: Number(link.dataset.seat),
      decision: Number(link.dataset.step),
      subtitle: link.dataset.title,
      others: ofThisLeak.map((each) => allLinks.indexOf(each)),
    };
  });
  for (const [key, link] of allLinks.entries()) {
    link.addEventListener("click", () => choose(key));
  }
}
