// Finding the frames in a post, which are all that is ever judged. It follows pbp/check/frames.py.
"use strict";

const Frames = (() => {
  const HEAD = /(?<![\p{L}\p{N}])(\p{L}{1,30})[\s*_\x04]{1,9}#?(\d{1,9})[*_ ]{0,4}:/u;
  const RECAP = Rows.anyOf("recap"), LONGEST_LEAD = 120;
  const LEAD = new RegExp(`[^\\p{L}▸▀-▋▍-▟]*(?<recap>(?:${RECAP})[^\\p{L}\\p{N}]+)?$`, "u");
  const OURS = new RegExp(`▌|${Signs.SIGN}|${RECAP}`), LINE_BREAK = /[\n\x02\x03]/;
  const LINK_FOLLOWS = new RegExp(String.raw`^[^\p{L}\p{N}_\n]{0,9}?(?:(?:${Rows.anyOf("proof")})[ :]+|\S{0,200}/r/|pbp1)[0-9a-f]{8}`, "u");
  const NEXT_LINE = /^[^\p{L}\p{N}_\n▌]*\n[^\p{L}\p{N}_▌▸"]*/u;
  const ORDER = ["same", "reworded", "begun", "other"];

  const best = (rows) => rows.sort((one, other) => ORDER.indexOf(one.likeness) - ORDER.indexOf(other.likeness))[0];
  const numbers = (frame) => frame.rows.flatMap((row) => row.number ?? []);
  const isWhole = (frame) => numbers(frame).length === frame.entry?.line.split("\n").length;
  const endOf = (frame) => frame.rows.at(-1).end;

  // The entries, names and labels that rows are compared with: a ledger's, and those that proofs vouch for.
  function known(ledger, linked) {
    const entries = [...ledger, ...linked], byHead = new Map(), further = new Map();
    for (const entry of entries) {
      const head = entry.line.split(":")[0].toLowerCase();
      byHead.set(head, [...(byHead.get(head) ?? []), entry]);
      entry.line.split("\n").forEach((row, number) => number && further.set(Rows.marksOf(row), { entry, number }));
    }
    const namings = ledger.filter((each) => /^(?:open|seat|rename)$/.test(each.kind)).map((each) => each.facts.action ?? {});
    const names = ledger.length ? namings.map((each) => each.narrator ?? each.name) : linked.map((each) => /: ([\p{L}\p{N}]+)/u.exec(each.line)?.[1]);
    return {
      ledger, byHead, further, linked: new Set(linked.map((each) => each.code)),
      labels: new Set(FRAME_WORDS.labels.map((each) => each.toLowerCase())),
      names: [...new Set(names)].filter(Boolean).map((name) => Visible.tidy(name).toLowerCase()),
    };
  }

  function find(page, { ledger, byHead, further, linked, labels, names }) {
    const { text, isQuoted } = page, frames = [], asides = [];

    function add(frame) {
      frames.push({ lead: "", ...frame });
      return endOf(frame);
    }

    // The last frame, unless a quote has begun or ended since.
    const openFrame = (at) => frames.slice(-1).find((last) => isQuoted(at, at + 1) === isQuoted(endOf(last) - 1, endOf(last)));

    // Where the lead before a place starts, and whether nothing else is on its line.
    function leadBefore(at) {
      const least = Math.max(0, at - LONGEST_LEAD, ...frames.slice(-1).map(endOf));
      const lines = text.slice(least, at).split(LINE_BREAK), lead = LEAD.exec(lines.at(-1));
      // Words that are coloured or sized apart from a bar may be unseen, and so do not count.
      const line = at - lines.at(-1).length, [{ dress: own }] = page.appearances(at, at + 1);
      const before = [...lines.at(-1).slice(0, lead.index).matchAll(/\p{L}+|[▸▀-▋▍-▟]/gu)];
      const runs = before.flatMap((word) => page.appearances(line + word.index, line + word.index + word[0].length));
      const isFirst = runs.every(({ dress }) => text[at] === "▌" && dress && dress !== own);
      return { start: at - lead[0].length, beginsLine: isFirst && (lines.length > 1 || least === 0) };
    }

    function hasNameAt(at) {
      const after = text.slice(at, at + 140).replace(/^[\s*_\x04]*(?:\p{L}+ \d+: )?/u, "");
      const words = after.replace(/[*_\x01-\x06]/g, "").replace(/\s+/g, " ").toLowerCase();
      return names.some((name) => words.startsWith(name) && !/[\p{L}\p{N}]/u.test(words[name.length] ?? ""));
    }

    // A true first row is taken wherever it stands, and a false one if it is in a frame.
    function labelled([whole, label, serial], at, bar) {
      const rivals = byHead.get(`${label.toLowerCase()} ${+serial}`) ?? [];
      const { entry, ...row } = best(rivals.map((each) => ({ entry: each, ...Rows.compare(each, 0, text, at) })))
        ?? { likeness: "other", end: Rows.endOfRow(text, at) };
      const { start, beginsLine } = leadBefore(bar ?? at), lead = text.slice(start, at);
      if (ORDER.indexOf(row.likeness) > 1) {
        const isLinked = LINK_FOLLOWS.test(text.slice(row.end, row.end + 250));
        const isNamed = hasNameAt(at + whole.length) || (isLinked && !ledger.length);
        const isFramed = bar !== undefined || (isNamed && (beginsLine || isLinked));
        if (!isFramed || !(entry || labels.has(label.toLowerCase()))) return 0;
      }
      const ours = lead.search(OURS), quoted = Boolean(LEAD.exec(lead).groups.recap) || isQuoted(at, row.end);
      return add({ rows: [{ ...row, at, start: ours < 0 ? at : start + ours }], quoted, entry, serial: +serial, lead });
    }

    // One of the rows that the last frame's entry has yet to show.
    function furtherRow(start, at) {
      const frame = openFrame(at);
      if (!frame?.entry) return 0;
      const left = [...frame.entry.line.split("\n").keys()].slice(numbers(frame).at(-1) + 1);
      const fits = ({ likeness, end }) => likeness !== "other" && (likeness !== "begun" || (frame.quoted && end > at));
      const row = best(left.map((number) => Rows.compare(frame.entry, number, text, at)).filter(fits));
      if (row) frame.rows.push({ ...row, start, at });
      return row?.end;
    }

    // A true row whose first row is not there. Under another roll, it would pass for that roll's.
    function strayRow(row) {
      const above = openFrame(row.at)?.entry, quoted = isQuoted(row.at, row.end);
      for (const { marks, end } of Rows.endings(text, row.at, 2000)) {
        const { entry, number } = further.get(marks) ?? (quoted && [...further].find(([each]) => each.startsWith(marks))?.[1]) ?? {};
        if (entry && (!above?.facts.pools || (entry.code !== above.code && linked.has(entry.code)))) {
          return add({ rows: [{ ...row, end, likeness: "same", number }], quoted, entry });
        }
      }
      return 0;
    }

    function barred(bar) {
      const at = bar + 1, ahead = text.slice(at, at + LONGEST_LEAD), head = HEAD.exec(ahead), lead = ahead.slice(0, head?.index);
      const isLed = head && LEAD.exec(lead).index === 0 && !lead.includes("▌");
      const end = furtherRow(bar, at) || (isLed && labelled(head, at + head.index, bar));
      if (end) return end;
      const row = { start: bar, at, end: Rows.endOfRow(text, at), likeness: "other" }, above = openFrame(at);
      const followsARow = frames.length && !LINE_BREAK.test(text.slice(endOf(frames.at(-1)), bar));
      const isLinked = LINK_FOLLOWS.test(text.slice(row.end, row.end + 250));
      if (!(followsARow || isLinked || leadBefore(bar).beginsLine) || !Rows.marksOf(text.slice(at, row.end))) return 0;
      if (strayRow(row)) return endOf(frames.at(-1));
      if (above?.serial !== undefined && !isWhole(above)) above.rows.push(row);
      else add({ rows: [row], quoted: isQuoted(at, row.end), lead: "▌" });
      return row.end;
    }

    function aside(start) {
      asides.push([start, start + 1 + text.slice(start + 1).search(/[\n▌\x02\x03]|$/)]);
      return asides.at(-1)[1];
    }

    // The true rows that follow line by line, in a copy that has lost its bars.
    function unbarredRows(at) {
      const gap = frames.length && at === endOf(frames.at(-1)) && NEXT_LINE.exec(text.slice(at, at + 200));
      const end = gap && furtherRow(at + gap[0].length, at + gap[0].length);
      return end ? unbarredRows(end) : at;
    }

    const starts = new RegExp(`[▌▸]|${HEAD.source}`, "gu");
    for (let start; (start = starts.exec(text)); ) {
      const end = start[0] === "▸" ? aside(start.index) : start[0] === "▌" ? barred(start.index) : labelled(start, start.index);
      if (end) starts.lastIndex = unbarredRows(end);
    }
    return sortedOut(text, frames, asides, ledger[0]);
  }

  // Parts invented rows from a whole entry's, and sets release 2's unsigned rows aside.
  function sortedOut(text, frames, asides, opening) {
    const found = [], tells = (frame) => frame.entry && Rows.tellsItsVersion(frame.entry);
    let nearest = frames.find(tells)?.entry;
    for (const frame of frames) {
      if (tells(frame)) nearest = frame.entry;
      const [first] = frame.rows, hasSigns = new RegExp(Signs.SIGN).test(text.slice(first.start, first.at + 4));
      if (!frame.entry && frame.serial === undefined && !hasSigns && [opening, nearest].every((each) => !each || Rows.isReleased(each))) {
        asides.push([first.start, first.end]);
        continue;
      }
      const extra = isWhole(frame) ? frame.rows.filter((row) => row.number === undefined) : [];
      frame.rows = frame.rows.filter((row) => !extra.includes(row));
      found.push(frame, ...extra.map((row) => ({ rows: [row], quoted: frame.quoted, lead: "▌" })));
    }
    return { found, asides };
  }

  return { endOf, find, isWhole, known };
})();
