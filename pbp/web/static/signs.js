// The tokens or dice that stand before a line of a block. See pbp/check/signs.py.
"use strict";

const Signs = (() => {
  const BAR = "▌", MOST = 12, REACH = 120, SIX_FACES = "⚀⚁⚂⚃⚄⚅";
  const SIGN = `[✓✔☑✅✗✘✕✖❌${SIX_FACES}]|⟦\\d{1,9}⟧`;
  const LEAD = new RegExp(`(?:${BAR}|${SIGN})(?:${SIGN}|[\\s+*_])*$`);

  const each = (signs) => signs.replace(/[✔☑✅]/g, "✓").replace(/[✘✕✖❌]/g, "✗").match(new RegExp(SIGN, "g")) ?? [];

  function groups(pool) {
    const tokens = (pool.drawn ?? "").replace(/s/gi, "✓").replace(/c/gi, "✗");
    const dice = pool.roll?.includes("dF") ? [] : pool.dice ?? [];
    return [tokens, ...dice.map(([sides, faces]) => faces.map((face) => (sides === 6 ? SIX_FACES[face - 1] : `⟦${face}⟧`)).join(""))];
  }

  function of(entry) {
    const pools = entry.facts.pools ?? [], isOneHand = pools.length === 1 && pools[0].drawn && !entry.line.includes("\n");
    if (!isOneHand && entry.facts.rules >= 3) return "";
    const signs = pools.flatMap(groups).filter(Boolean).join(" ");
    if (!signs || each(signs).length > MOST) return "";
    return entry.chance && Number.isInteger(entry.facts.of) ? `+${signs}` : signs;
  }

  const lead = (text, at) => LEAD.exec(text.slice(Math.max(0, at - REACH), at).split("\n").at(-1))?.[0] ?? "";
  const inBlock = (text, at) => lead(text, at).startsWith(BAR);

  // The signs before a line, if they are not its own. One tick alone is somebody's bullet.
  function falseOnes(text, at, entry) {
    const posted = each(lead(text, at)), isClaim = posted.length > (inBlock(text, at) ? 0 : 1);
    return isClaim && entry.facts.pools && posted.join("") !== each(of(entry)).join("") ? posted.join("") : "";
  }

  return { falseOnes, inBlock, of };
})();
