// The browser's half of each draw: it makes the nonce, and afterwards checks that it was used.
"use strict";

(() => {
  const thread = document.getElementById("thread")?.dataset.id;

  // `good` is null for a verdict that neither vouches nor accuses.
  function verdict(where, good, words) {
    const className = `verdict ${{ true: "good", false: "bad" }[good] ?? ""}`;
    where.append(Object.assign(document.createElement("p"), { className, textContent: words }));
  }

  // One nonce for as long as a seal stands, so that dropping a request gains the host nothing.
  function nonceFor(seat, seal) {
    const name = `pbp nonce ${thread} ${seat}`, kept = JSON.parse(localStorage.getItem(name));
    const nonce = kept?.seal === seal ? kept.nonce : Receipts.hex(crypto.getRandomValues(new Uint8Array(16)));
    localStorage.setItem(name, JSON.stringify({ seal, nonce }));
    return nonce;
  }

  document.addEventListener("submit", ({ target: form }) => {
    const { seal, as, seen } = Object.fromEntries(new FormData(form));
    if (!seal) return;
    const nonce = nonceFor(as, seal);
    form.querySelector("[name=nonce]")?.remove();
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "nonce", value: nonce }));
    sessionStorage.setItem("pbp sent", JSON.stringify({ thread, seat: Number(as), seen: Number(seen), seal, nonce }));
  });

  async function confirmDraw(element) {
    const sent = JSON.parse(sessionStorage.getItem("pbp sent"));
    if (!sent || sent.thread !== thread) return;
    if (!crypto.subtle) {
      return verdict(element, null, _("Your browser cannot check a draw over plain http. That says nothing against the result."));
    }
    const entry = await Receipts.read(element.dataset.receipt);
    if (entry.serial <= sent.seen || entry.seat !== sent.seat) return;
    const [secret, nonce] = entry.chance;
    const fair =
      Receipts.hex(nonce) === sent.nonce &&
      (await Receipts.sealOf(secret)) === sent.seal &&
      (await Receipts.follows(entry.facts.pools, secret, nonce));
    verdict(element, fair, fair
      ? _("Your browser checked this: the host could not have picked the result.")
      : _("This result did not use your browser's half of the chance. Tell your table."));
  }
  document.querySelectorAll("[data-receipt]").forEach(confirmDraw);

  const signed = document.querySelector("[data-signed]"), carried = location.hash.slice(1).toLowerCase();
  if (signed && carried && carried !== signed.dataset.signed) {
    verdict(signed, false, _("The link that you followed carries a damaged or different receipt. Trust only the words above."));
  }
})();
