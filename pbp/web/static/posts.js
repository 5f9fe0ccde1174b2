// Holding a post against its receipts, with no server. It shows what pbp/check/ would call shown.
"use strict";

const Posts = (() => {
  const PROOF = /(?:\/r\/|proof\s+)([0-9a-f]{24})(?![0-9a-f]|\.png)|pbp1d284[0-9a-f]*/gi;
  const LABEL = /(?<![\p{L}\d])(\p{L}{2,12})[\s*_]{0,9}(\d{1,9})[*_ ]{0,4}:/gu;
  const FORM = /^(?:\w+ \d+:)?[^:?]{1,130}? (?:(?:drew|holds|rolled) \d+(?: success|d)|(?:risked|spent) draw \d|called (?:a|an opposed) test|amended call \d|struck (?:draw|risk|roll|spend|call) \d)/i;
  const ITALIAN_FORM = /^(?:\w+ \d+:)?(?![^:?]{0,130}?\b(?:se|non)\b[^:?]{0,60}? ha )[^:?]{1,130}? ha (?:(?:estratto|ottenuto|in mano) \d+ success|tirato \S*d[\d%f]\S* ottenendo -?\d|(?:rischiato sul|speso )l\W?estrazione \d|chiamato (?:una prova|una gara|uno stallo)|modificato la chiamata \d|annullato (?:l\W?estrazione|il rischio|il tiro|la spesa|la chiamata) \d)/i;
  const STATED = /(?:drew|got|holds|rolled|estratto|pescato|ottenuto|fatto|in mano) (\d+|no|nessun) success\w* (?:and|e) (\d+|no|nessuna) (complica|stress)/i;
  const WONDERING = /\b(?:if|hop\w+|wish\w*|would|last|se|magari|sper[aoi]\w*|avrei|avessi|avevo|non|scors[ao]|ieri)\b|\?/i;
  const SET_OFF = /(?:(?:recap|riepilogo)\W{1,9}|(?:wrote|ha scritto):\W{0,9}|(?<!\S)")$/i;
  const HINT = /\[?proof\s*(?:[0-9a-f]{8}\W*)?$/;
  const MARK = /\d+|-(?=\d)|[+%=]|\p{L}+/gu;
  const ONLY_A_LINK = /^[^\p{L}\d]*(?:proof\s*[0-9a-f]{8}\W*)?\S*$/u;
  const RUNS_ON = /^[,;]? ?(?!proof\b|https?:|www\.|(?:my |il mio |la mia )?(?:link|here|receipt|draw|roll|qui|ricevuta|verifica|prova|estrazione|tiro) http)[\p{Ll}\d]/u;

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

  const marksOf = (text) => [...text.matchAll(MARK)].map((mark) => ({
    word: mark[0].toLowerCase(), at: mark.index, end: mark.index + mark[0].length,
  }));

  // Where the words end, if they begin with the whole line. A censor may swap one word of its goal.
  function wholeLine(line, words) {
    line = Visible.tidy(line);
    const signed = marksOf(line), posted = marksOf(words);
    const goal = /(?: drew | rolled | called | asked | ha (?:estratto|tirato|ottenuto|chiamato|chiesto) ).*?, (?:to|for|per) |"/.exec(line);
    const first = signed.findIndex((mark, n) => posted[n]?.word !== mark.word), odd = signed[first];
    const swappable = goal && odd && odd.at >= goal.index + goal[0].length && /\p{L}/u.test(odd.word);
    for (const count of first < 0 ? [0] : swappable ? [1, 2, 0] : []) {
      const swap = posted.slice(first, first + count).map((mark) => mark.word);
      if (swap.some((word) => /\d|^proof$/.test(word) || word === odd.word)) continue;
      const starred = !count && first > 0 && /^\W*?\*{2,}/.exec(words.slice(posted[first - 1].end));
      if (first >= 0 && !count && !starred) continue;
      const wanted = signed.flatMap((mark, n) => (n >= first && mark.word === odd?.word ? swap : mark.word));
      if (!wanted.every((word, n) => posted[n]?.word === word)) continue;
      const end = posted[wanted.length - 1].end;
      if (!RUNS_ON.test(words.slice(end))) return { end, censored: first >= 0 };
    }
    return null;
  }

  function isExcerpt(line, words) {
    const spelled = (text) => marksOf(Visible.tidy(text)).map(({ word }) => (/\d/.test(word) ? `(${word})` : word)).join("");
    const [start, ...rest] = words.replace(HINT, "").split(/\.{2,}/).map(spelled);
    return spelled(line).startsWith(start) && rest.every((part) => spelled(line).includes(part));
  }

  // Whether a row has most of a line's words after their labels.
  function isLike(line, row) {
    const [signed, posted] = [line, row].map((text) => new Set(text.replace(/^[^:]*/, "").toLowerCase().match(/[\p{L}\d]+/gu)));
    const shared = [...signed].filter((word) => posted.has(word)).length;
    return shared >= 3 && shared >= 0.6 * Math.max(signed.size, posted.size);
  }

  // Each line in pbp's form: whole, a part of a true one, or false.
  function linesIn(page, proofs, entries) {
    const lines = [], bySerial = new Map();
    for (const entry of entries) bySerial.set(entry.serial, [...(bySerial.get(entry.serial) ?? []), entry]);
    let next = 0;
    for (const label of page.text.matchAll(LABEL)) {
      const at = label.index, body = at + label[0].length, name = `${label[1]} ${label[2]}:`.toLowerCase();
      if (at < lines.at(-1)?.end) continue;
      while (proofs[next]?.start < at) next++;
      const entry = bySerial.get(+label[2])?.find((each) => each.line.toLowerCase().startsWith(name));
      const stop = Math.min(proofs[next]?.start ?? Infinity, at + 600 + 2 * (entry?.line.length ?? 0));
      const words = page.text.slice(at, stop).replace(/\S{0,200}:\/\/\S*$/, ""), row = words.split("\n")[0];
      const whole = entry && wholeLine(entry.line, words), end = at + (whole ? whole.end : row.length);
      const setOff = SET_OFF.exec(page.text.slice(Math.max(0, at - 16), at))?.[0] ?? "";
      const inBlock = Signs.inBlock(page.text, at - setOff.length), after = words.slice(body - at).replace(/[\s*_]+/g, " ");
      if (!whole && !FORM.test(after) && !ITALIAN_FORM.test(after) && !(inBlock && entry && isLike(entry.line, row.replace(HINT, "")))) continue;
      const kind = whole ? "whole" : entry && isExcerpt(entry.line, row) ? "part" : "false";
      const quoted = page.isQuoted(at, end) || Boolean(setOff);
      const signs = whole ? Signs.falseOnes(page.text, at, entry) : "";
      const legibility = page.legibility(at, body, end);
      lines.push({ at, end, entry, kind, quoted, legibility, inBlock, signs, serial: +label[2], censored: whole?.censored, words: row.replace(HINT, "").trim() });
    }
    return lines;
  }

  function judged(line, finding, linked) {
    const { kind, quoted, censored, legibility, signs } = line, isOwn = line.entry?.code === finding.entry?.code;
    const isTrue = isOwn && (kind === "whole" ? legibility !== "partly" && !signs : kind === "part" && (quoted || !linked));
    if (finding.entry && !isTrue && finding.verdict === "genuine") finding.verdict = "altered";
    const shown = isTrue && kind === "whole" && !quoted && legibility !== "unreadable";
    return Object.assign(finding, { shown, quoted, censored, legibility, signs, posted: isTrue ? null : line.words });
  }

  function bare(words, finding) {
    const row = words.replace(/\S*:\/\/\S*$/, "").trimEnd().split("\n").at(-1), stated = STATED.exec(row);
    if (!finding.entry || !stated || WONDERING.test(row)) return finding;
    const [successes, others] = [stated[1], stated[2]].map((count) => +count || 0);
    const fits = new RegExp(` ${successes} success\\w* (?:and|e) ${others} ${stated[3]}`, "i").test(finding.entry.line);
    return fits ? finding : Object.assign(finding, { verdict: "altered", posted: row.trim() });
  }

  // A line that is coloured apart from a plain draw, or pale outside a pale story, may be unseen.
  function discountFaint(page, findings, lines) {
    const shown = findings.filter((each) => each.shown);
    const besideDraw = shown.some((each) => each.legibility === "clear" && each.entry.facts.pools);
    for (const each of shown) {
      if (each.legibility === "faint" && besideDraw) each.shown = false;
      if (each.legibility === "pale" && (besideDraw || !page.isPaleStory(lines))) each.shown = false;
    }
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

  // `trust` has `keys`, and perhaps a `thread`, the `entries` of its audited ledger and its host's `base`.
  async function check(source, trust) {
    const page = Visible.read(source), proofs = proofsIn(page.text), findings = [];
    for (const proof of proofs) {
      // A feed or a quote may end in the middle of a receipt.
      const cut = proof.code && (page.text.startsWith("...", proof.end) || page.isQuoted(proof.start, proof.end));
      const finding = await authenticate(proof, trust);
      findings.push(cut && finding.verdict === "damaged" ? await authenticate({ code: proof.code }, trust) : finding);
    }
    const proven = findings.flatMap((each) => each.entry ?? []);
    const lines = linesIn(page, proofs, [...trust.entries, ...proven]), spare = new Set(lines);
    let next = 0;
    for (const [n, proof] of proofs.entries()) {
      const from = proofs[n - 1]?.end ?? 0, finding = Object.assign(findings[n], { at: proof.start }), before = [];
      for (; lines[next]?.at < proof.start; next++) before.push(lines[next]);
      const gap = (line) => page.text.slice(line.end, proof.start);
      const touches = (line) => !/\n\s*\n/.test(gap(line)) && (line.kind !== "whole" || (line.inBlock && ONLY_A_LINK.test(gap(line))));
      const line = before.findLast((each) => each.entry && each.entry.code === finding.entry?.code) ?? before.slice(-1).find(touches);
      if (spare.delete(line)) judged(line, finding, true);
      else if (!(finding.quoted = page.isQuoted(proof.start, proof.end))) bare(page.text.slice(Math.max(from, proof.start - 400), proof.start), finding);
    }
    for (const line of spare) {
      if (!line.entry && line.quoted && !trust.entries.length) continue;
      // A block's rows have no proofs of their own, so only a ledger that reaches so far can doubt them.
      const doubt = line.inBlock && line.serial >= trust.entries.length ? "unknown" : "unsigned";
      findings.push(judged(line, { at: line.at, entry: line.entry, verdict: line.entry ? "genuine" : doubt }, false));
    }
    discountFaint(page, findings, lines);
    for (const { address, quoted } of page.pictures) {
      const own = (entry) => address.replace(/^https?:|[?#].*/g, "") === `${trust.base?.replace(/^https?:/, "")}/r/${entry.code}.png`;
      const entry = trust.entries.find(own);
      if (entry) findings.push({ at: page.text.length, entry, verdict: "genuine", shown: !quoted, quoted });
    }
    for (const finding of findings.filter((each) => each.verdict === "genuine" && !each.quoted)) {
      const later = trust.entries.filter((each) => each.facts.of === finding.entry.serial);
      const absent = (entry) => !findings.some((each) => each.entry?.code === entry.code && (each.shown || !finding.shown));
      // A spend falls with its draw.
      const own = [finding.entry.serial, finding.entry.kind === "void" ? null : finding.entry.facts.of];
      if (trust.entries.some((each) => each.kind === "void" && own.includes(each.facts.of))) finding.verdict = "void";
      else if (later.some((each) => each.chance && absent(each))) finding.verdict = "superseded";
    }
    return findings.sort((one, other) => one.at - other.at).map((each) => ({ ...each, shown: Boolean(each.shown) }));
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

  return { check, pins };
})();
