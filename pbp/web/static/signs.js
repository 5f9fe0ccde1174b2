// The tokens or dice that stand before a first row. It follows pbp/check/row_symbols.py.
"use strict";

const Signs = (() => {
  const MOST = 12, SIX_FACES = "⚀⚁⚂⚃⚄⚅", SIGN = `[✓✔☑✅✗✘✕✖❌${SIX_FACES}]|⟦\\d{1,9}⟧`;

  const each = (signs) => signs.replace(/[✔☑✅]/g, "✓").replace(/[✘✕✖❌]/g, "✗").match(/[^\p{L}\p{N}\s\x00-\x7f\ufffd⟦⟧]|\d+/gu) ?? [];

  function groups(pool) {
    const tokens = (pool.drawn ?? "").replace(/s/gi, "✓").replace(/c/gi, "✗");
    const dice = pool.roll?.includes("dF") ? [] : pool.dice ?? [];
    return [tokens, ...dice.map(([sides, faces]) => faces.map((face) => (sides === 6 ? SIX_FACES[face - 1] : `⟦${face}⟧`)).join(""))];
  }

  function of(entry) {
    const pools = entry.facts.pools ?? [], isOneHand = pools.length === 1 && pools[0].drawn && !entry.line.includes("\n");
    if (!isOneHand && !Rows.isReleased(entry)) return "";
    const signs = pools.flatMap(groups).filter(Boolean).join(" ");
    if (!signs || each(signs).length > MOST) return "";
    return entry.chance && Number.isInteger(entry.facts.of) ? `+${signs}` : signs;
  }

  // With no bar, one tick alone is somebody's bullet. After a bar, any number or symbol is a sign.
  function falseOnes(lead, entry) {
    const [before, ...after] = lead.split("▌");
    const posted = each([...(before.match(new RegExp(SIGN, "g")) ?? []), ...after].join(""));
    return posted.length > (after.length ? 0 : 1) && `${posted}` !== `${each(of(entry))}` ? posted.join("") : "";
  }

  return { SIGN, falseOnes, of };
})();
