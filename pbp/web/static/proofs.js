// Finding the links, codes and receipts in a post, and checking each. It follows pbp/check/proofs.py.
"use strict";

const Proofs = (() => {
  const BREAK = String.raw`(?: ?\n[ \x04]{0,9})`, CODE = `(?:[0-9a-f]${BREAK}?){23}[0-9a-f](?![0-9a-f])`, WORD = Rows.anyOf("proof");
  const PROOF = [
    String.raw`(?<link>\x01)`,
    String.raw`/${BREAK}?r${BREAK}?/${BREAK}?(?:(?<code>${CODE})(?<picture>\.png)?|(?=[a-f]{0,23}\d)[0-9a-f]{8,})`,
    String.raw`(?:${WORD})[\s\x04:]{1,9}(?<label>${CODE})`,
    `pbp1(?<receipt>[0-9a-f]{8}|(?=${BREAK}?d${BREAK}?2))`,
  ].join("|");
  const LINK_TEXT = new RegExp(String.raw`^[^\p{L}\p{N}]*?(?:\x06[^\x01\n]*|(?:(?:${WORD})\s*[0-9a-f]{8}[^\p{L}\p{N}]*)?\S*)$`, "u");

  // A wrapped receipt goes on for as long as its own header says.
  function unwrapped(text, start) {
    const run = new RegExp(`${BREAK}?([0-9a-f]+)`, "iy");
    let digits = "", wanted = 32, end = (run.lastIndex = start + 4);
    for (let match; digits.length < wanted && (match = run.exec(text)); end = run.lastIndex) {
      digits += match[1];
      const width = digits.slice(26, 28) === "58" ? 1 : 2;
      if (digits.length >= 32) wanted = 2 * (80 + width + parseInt(digits.substr(28, 2 * width), 16));
    }
    return { receipt: `pbp1${digits}`, end };
  }

  function written(text, { 0: whole, index: start, groups: { code, label, picture, receipt } }) {
    if (picture) return null;
    if (receipt !== undefined) return { start, ...unwrapped(text, start) };
    return { start, end: start + whole.length, code: (code ?? label)?.toLowerCase().replace(/[^0-9a-f]/g, ""), isBare: Boolean(label) };
  }

  function target({ address, isPicture }, start) {
    const picture = /\/r\/([0-9a-f]{24})\.png(?:$|[?#])/.exec(address), place = { start, end: start + 1 };
    if (picture) return { ...place, code: picture[1], picture: isPicture && address };
    const [inner] = find({ text: address.replace(/%([2-7][0-9a-f])/gi, (all, hex) => String.fromCharCode(parseInt(hex, 16))).replaceAll("\x01", "") });
    return inner && { ...inner, ...place };
  }

  // A link's text, its target, its fragment and a “proof” after it are all one proof.
  function merged(last, next, text, isTarget) {
    const gap = text.slice(last.end, next.start);
    if (gap.length > 60 || !/^[^\p{L}\p{N}]*(?:[0-9a-f]{1,24}[^\p{L}\p{N}]*)?$/iu.test(gap) || last.picture || next.picture) return false;
    if (isTarget && text[last.end - 1] !== "\x01") {
      Object.assign(last, { mislabelled: last.code && next.code && last.code !== next.code, code: next.code ?? last.code, receipt: next.receipt });
    } else if (next.receipt && !next.code && !last.receipt && gap.includes("#")) last.receipt = next.receipt;
    else if (next.isBare && !last.isBare && (last.code ?? next.code) === next.code) last.code = next.code;
    else return false;
    return Object.assign(last, { end: next.end, isBare: false });
  }

  function find({ text, targets = [] }) {
    const proofs = [], links = targets.values(), pattern = new RegExp(PROOF, "gi");
    for (let match; (match = pattern.exec(text)); ) {
      const isTarget = Boolean(match.groups.link), found = isTarget ? target(links.next().value, match.index) : written(text, match);
      if (!found) continue;
      pattern.lastIndex = found.end;
      if (!proofs.length || !merged(proofs.at(-1), found, text, isTarget)) proofs.push(found);
    }
    return proofs;
  }

  // Whether nothing but the link's own text stands between a row and a proof.
  const isNextTo = (text, rowEnd, start) => rowEnd <= start && start - rowEnd < 300 && LINK_TEXT.test(text.slice(rowEnd, start));

  // Gives a verdict, and the entry if the proof is a true one.
  async function authenticate(proof, { keys, entries }) {
    let entry = entries.find((each) => each.code === proof.code);
    if (!proof.receipt) return entry ? { entry, verdict: "genuine" } : { verdict: proof.code ? "unknown" : "damaged" };
    try {
      entry = await Receipts.read(proof.receipt);
    } catch {
      return { verdict: "damaged" };
    }
    const ids = await Promise.all(keys.map(Receipts.keyId)), key = keys[ids.indexOf(entry.keyId)];
    if (!key) return { verdict: "unknown" };
    if (!(await Receipts.signedBy(entry, key))) return { verdict: "forged" };
    const rival = entries[entry.serial];
    return { entry, verdict: rival?.thread === entry.thread && rival.code !== entry.code ? "lost" : "genuine" };
  }

  // Keys that the user names, bare or as the receipts that announced them.
  async function pins(text) {
    const trust = { keys: [], entries: [] };
    for (const [receipt] of text.matchAll(/pbp1[0-9a-f]+/gi)) {
      const entry = await Receipts.read(receipt), key = Receipts.hex(entry.facts.key ?? []);
      if (!key || !(await Receipts.signedBy(entry, key))) throw new Error(_("That proof does not open a game."));
      trust.keys.push(key);
      trust.thread = entry.thread;
    }
    trust.keys.push(...(text.toLowerCase().match(/\b[0-9a-f]{64}\b/g) ?? []));
    if (text.trim() && !trust.keys.length) throw new Error(_("A key is 64 hex digits, or the first post's whole link."));
    return trust;
  }

  return { WORD, authenticate, find, isNextTo, pins };
})();
