// Comparing one posted row with one signed row. It follows pbp/check/rows.py and released_rows.py.
"use strict";

const Rows = (() => {
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  // A pattern for one of FRAME_WORDS in any language, as it is written or with a capital.
  const anyOf = (key) => FRAME_WORDS[key].flatMap((word) => [word, word.toLowerCase(), word.toUpperCase(), word[0].toUpperCase() + word.slice(1)]).map(escaped).join("|");
  const LINK_BEGINS = String.raw`[\x06\x01]|\[url=|https?://|pbp1|(?<!\S)[\w.:/\-]{0,200}/r/(?=[0-9a-f]{8})|(?:${anyOf("proof")})[\s\x04:]{1,9}(?=[0-9a-f]{8})`;
  const ROW_END = String.raw`[\n▌\x02\x03]|${LINK_BEGINS}|$`;
  const MARK = /\d+|\p{L}+|-(?=[\s\x04*_]{0,4}\d)|[^\s\x01-\x04\x06#$&'()*,\-./:<>?@[\\\]^_\x60{|}~]/gu;
  const END = new RegExp(ROW_END, "gu"), PIECE = new RegExp(`(${ROW_END})|${MARK.source}`, "gu");
  const OWN_WORDS = /^(?:goal|reason|story|title|lesson|weapon|traits?|hive|misfortune(?:_name)?|scar|trauma|place|period)$/;
  const STORY_GOES_ON = /^[*_)]*(?:[.!?]+ | [(A-Z])/;
  const PURPOSE = /, (?:to|for|per) ([^,;“]+)(?=;|$|, on call \d|, sulla chiamata \d)/dg;

  const spelled = (mark) => (/^\d/.test(mark) ? `(${mark})` : mark.toLowerCase());
  const marksOf = (text) => (Visible.tidy(text).match(MARK) ?? []).map(spelled).join("");
  const tellsItsVersion = (entry) => "action" in entry.facts;
  const isReleased = (entry) => (entry.facts.rules ?? 1) < 3;

  function typed(value, field = "") {
    if (typeof value === "string") return value && OWN_WORDS.test(field) ? [value] : [];
    if (Array.isArray(value)) return value.flatMap((each) => typed(each, field));
    return Object.entries(value ?? {}).flatMap(([name, each]) => typed(each, name));
  }

  // Versions 1 and 2 of the rules do not always put a person's words in quotation marks.
  function unquotedWords(entry) {
    if (!tellsItsVersion(entry) || !isReleased(entry)) return [];
    const last = (words) => [...entry.line.matchAll(new RegExp(`(?<= )${escaped(words)}(?=[,;]| and | e |$)`, "dg"))].slice(-1);
    const purposes = entry.facts.pools || entry.kind === "call" ? [...entry.line.matchAll(PURPOSE)] : [];
    return [...typed(entry.facts.action).flatMap(last).map((each) => each.indices[0]), ...purposes.map((each) => each.indices[1])];
  }

  // A pattern for signed text. A copy may lose an emoji, or fail to decode a letter.
  const copied = (text) => text.replace(/(?:[-‐-―−] ?)?\d+|./gu, (each) => {
    const marks = escaped(marksOf(each)), isEmoji = each >= "\u2600" && !/[\p{L}\p{N}]/u.test(each);
    // In Windows-1252 read as UTF-8, an accent and the closing mark after it are lost as one.
    const lost = each === "”" ? "\ufffd|(?<=\ufffd)" : "\ufffd";
    return /^[\0-\x7f]+$/.test(each) ? marks : `(?:${marks}|${lost})${isEmoji ? "?" : ""}`;
  });

  // It matches the marks of any copy. A group is set where a person's words are not the same.
  function patternOf(row, entry) {
    const spans = [];
    for (const [start, stop] of [...[...row.matchAll(/“([^“”]*)”/dg)].map((each) => each.indices[1]), ...unquotedWords(entry)]) {
      if (spans.every((other) => stop <= other[0] || other[1] <= start)) spans.push([start, stop]);
    }
    let source = "", at = 0;
    for (const [start, stop] of spans.sort((one, other) => one[0] - other[0])) {
      source += `${copied(row.slice(at, start))}(?:${copied(row.slice(start, stop))}|(${row[start - 1] === "“" ? '[^"]*' : '[^";]*'}))`;
      at = stop;
    }
    return new RegExp(`^${source}${copied(row.slice(at))}[";]?$`, "u");
  }

  // Each place within reach where a row could end, with its marks up to there.
  function endings(text, start, reach) {
    const ways = [];
    let marks = "", end = start;
    for (const piece of text.slice(start, start + reach).matchAll(PIECE)) {
      if (piece[1] === undefined) {
        marks += spelled(piece[0]);
        end = start + piece.index + piece[0].length;
        continue;
      }
      if (end > (ways.at(-1)?.end ?? start) && piece.index < reach) ways.push({ marks, end });
      if (piece[0] === "▌") break;
      marks += marksOf(piece[0]);
    }
    return ways;
  }

  const endOfRow = (text, start, reach = 2000) => start + text.slice(start, start + reach).search(END);

  function isExcerpt(row, words) {
    const signed = marksOf(row);
    let at = 0;
    return words.split(/\.{2,}/).map(marksOf).every((part, number) => {
      const found = signed.indexOf(part, at);
      at = found + part.length;
      return number ? found >= 0 : found === 0;
    });
  }

  // In a released post, the story may go on after a whole row, on the same line.
  function beforeStory(entry, text, start, reach) {
    const signed = tellsItsVersion(entry) && isReleased(entry) ? marksOf(entry.line) : "";
    let marks = "";
    for (const mark of text.slice(start, start + reach).matchAll(MARK)) {
      const end = start + mark.index + mark[0].length;
      if (!signed.startsWith((marks += spelled(mark[0])))) break;
      if (marks === signed && STORY_GOES_ON.test(text.slice(end, end + 8))) return { end };
    }
  }

  // Its likeness is "same", "reworded" within a person's words, "begun" and true so far, or "other".
  function compare(entry, number, text, start) {
    const row = entry.line.split("\n")[number], reach = 3 * row.length + 200;
    const ways = endings(text, start, reach), pattern = patternOf(row, entry);
    const copies = ways.map(({ marks, end }) => ({ end, groups: pattern.exec(marks)?.slice(1) })).filter((each) => each.groups);
    const same = ways.find(({ marks }) => marks === marksOf(row)) ?? beforeStory(entry, text, start, reach) ?? copies.find(({ groups }) => groups.every((each) => each === undefined));
    if (same || copies.length) return { number, likeness: same ? "same" : "reworded", end: (same ?? copies[0]).end };
    const end = endOfRow(text, start, reach);
    if (!isExcerpt(row, text.slice(start, end))) return { number, likeness: "other", end };
    return { number, likeness: "begun", end: ways.findLast(({ marks }) => marksOf(row).startsWith(marks))?.end ?? end };
  }

  return { anyOf, compare, endOfRow, endings, isReleased, marksOf, tellsItsVersion };
})();
