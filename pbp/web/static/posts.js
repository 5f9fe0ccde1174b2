// Holding a post against its receipts, with no server. Stricter than `pbp verify` about censored words.
"use strict";

const Posts = (() => {
  const PROOF = /(?:\/r\/|proof\s+)([0-9a-f]{24})(?![0-9a-f]|\.png)|pbp1d284[0-9a-f]*/gi;
  const RESULT = /\b(?:draw|risk|roll|shown)\s*\d+\s*:[^\n]*|(?:drew|holds|rolled)\s+\d+\s+success\w*\s+and\s+\d[^\n]*/i;
  const HIDING = /display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])(?:font-size|opacity)\s*:\s*0(?![.\d])|(?<![\w-])color\s*:\s*transparent/i;
  const MARK = /\d+|-(?=\d)|[+%=]|\p{L}/gu;

  // What a reader sees, with each link's target after its text.
  function shown(source) {
    const page = new DOMParser().parseFromString(source, "text/html");
    for (const element of page.body.querySelectorAll("*")) {
      const unseen = element.matches("script, style, template, [hidden]");
      if (unseen || HIDING.test(element.getAttribute("style") ?? "")) element.remove();
      else if (element.matches("a[href]")) element.append(` ${element.getAttribute("href")} `);
      else if (element.matches("br, p, div, li, blockquote")) element.before("\n");
    }
    return page.body.textContent
      .replace(/\[size=0\].*?\[\/size\]/gis, "")
      .replace(/\[url=([^\[\]]*)\]([^\[]*)\[\/url\]/gi, "$2 $1 ")
      .replace(/\[\/?(?:b|i|u|s|url|quote|color|size|font)(?:[= ][^\[\]]*)?\]/gi, "")
      .replace(/^[> ]+/gm, "")
      .replace(/\p{Cf}/gu, "")
      .replace(/[‐-―−]/g, "-")
      .normalize("NFKC");
  }

  // A wrapped receipt goes on for as long as its own header says.
  function unwrapped(text, start) {
    const run = /\s*([0-9a-f]+)/iy;
    let digits = "", wanted = 32, end = (run.lastIndex = start + 4);
    for (let match; digits.length < wanted && (match = run.exec(text)); end = run.lastIndex) {
      digits += match[1];
      const width = digits.slice(26, 28) === "58" ? 1 : 2;
      if (digits.length >= 32) wanted = 2 * (80 + width + parseInt(digits.substr(28, 2 * width), 16));
    }
    return [`pbp1${digits}`, end];
  }

  function proofsIn(text) {
    const proofs = [];
    for (const match of text.matchAll(PROOF)) {
      const code = match[1]?.toLowerCase(), last = proofs.at(-1);
      const [receipt, end] = code ? [null, match.index + match[0].length] : unwrapped(text, match.index);
      const gap = last && text.slice(last.end, match.index);
      if (last && !last.receipt && /^[\s\]()]*\S*$/.test(gap) && (!code || code === last.code)) {
        Object.assign(last, { receipt, end });
      } else {
        proofs.push({ code, receipt, start: match.index, end });
      }
    }
    return proofs;
  }

  // The words without the signed line, or null if they do not show it.
  function without(line, words) {
    const spelled = (marks) => marks.map((mark) => mark[0].toLowerCase());
    const signed = spelled([...line.normalize("NFKC").replace(/[‐-―−]/g, "-").matchAll(MARK)]);
    const marks = [...words.matchAll(MARK)], posted = spelled(marks);
    const at = posted.findLastIndex((_, start) => signed.every((mark, n) => posted[start + n] === mark));
    if (at < 0) return null;
    const last = marks[at + signed.length - 1], rest = words.slice(last.index + last[0].length);
    const runsOn = /^[,;]? ?(?!proof\b|https?:)[\p{Ll}\d]/u.test(rest);
    return runsOn ? null : `${words.slice(0, marks[at].index)}\n${rest}`;
  }

  async function authenticate(proof, { keys, entries, thread }) {
    let entry = entries.find((each) => each.code === proof.code);
    if (!proof.receipt) return entry ? { entry, verdict: "genuine" } : { verdict: "unknown" };
    try {
      entry = await Receipts.read(proof.receipt);
    } catch {
      return { verdict: "damaged" };
    }
    const ids = await Promise.all(keys.map(Receipts.keyId)), key = keys[ids.indexOf(entry.keyId)];
    if (!key) return { verdict: "unknown" };
    if (!(await Receipts.signedBy(entry, key))) return { verdict: "forged" };
    if (proof.code && proof.code !== entry.code) return { entry, verdict: "altered" };
    if (thread && entry.thread !== thread) return { entry, verdict: "other-thread" };
    const lost = entry.serial < entries.length && entries[entry.serial].code !== entry.code;
    return { entry, verdict: lost ? "lost" : "genuine" };
  }

  // `trust` has `keys`, and perhaps a `thread` and the `entries` of its audited ledger.
  async function check(source, trust) {
    const text = shown(source), findings = [], unsigned = [];
    let from = 0;
    for (const proof of proofsIn(text)) {
      const finding = await authenticate(proof, trust);
      const words = text.slice(from, proof.start).replace(/\S*:\/\/\S*$/, "");
      const rest = finding.entry && without(finding.entry.line, words);
      const claim = RESULT.exec(rest ?? words)?.[0];
      if (rest && claim) unsigned.push(claim);
      else if (finding.entry && claim) Object.assign(finding, { verdict: "altered", posted: claim });
      findings.push(finding);
      from = proof.end;
    }
    for (const finding of findings.filter((each) => each.verdict === "genuine")) {
      const later = trust.entries.filter((each) => each.facts.of === finding.entry.serial);
      const absent = (entry) => !findings.some((each) => each.entry?.code === entry.code);
      if (later.some((each) => each.kind === "void")) finding.verdict = "void";
      else if (later.some((each) => each.chance && absent(each))) finding.verdict = "superseded";
    }
    unsigned.push(...(RESULT.exec(text.slice(from)) ?? []));
    return [...findings, ...unsigned.map((posted) => ({ verdict: "unsigned", posted }))];
  }

  // Keys that the user names, bare or as the receipts that announced them.
  async function pins(text) {
    const trust = { keys: [], entries: [] };
    for (const [receipt] of text.matchAll(/pbp1[0-9a-f]+/gi)) {
      const entry = await Receipts.read(receipt), key = Receipts.hex(entry.facts.key ?? []);
      if (!key || !(await Receipts.signedBy(entry, key))) throw new Error("That proof does not open a game.");
      trust.keys.push(key);
      trust.thread = entry.thread;
    }
    trust.keys.push(...(text.toLowerCase().match(/\b[0-9a-f]{64}\b/g) ?? []));
    if (text.trim() && !trust.keys.length) throw new Error("A key is 64 hex digits, or the first post's whole link.");
    return trust;
  }

  return { check, pins };
})();
