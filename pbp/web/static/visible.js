// What a reader sees of a post, a page or a feed, and how each letter looks. See pbp/markup/styles.py.
"use strict";

const Visible = (() => {
  const [PLAIN, COLOURED, FOLDED, SMALL, DARK, PALE, UNREADABLE] = [0, 1, 2, 3, 4, 5, 6];
  const HIDING = /display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?<![\w-])(?:font-size|opacity|(?:max-)?(?:height|width))\s*:\s*0?\.?0+(?![.\d])|(?:left|top|text-indent)\s*:\s*-\d{4}/i;
  const BLURRING = /line-through|blur\(|bidi-override|(?<![\w-])opacity\s*:\s*0?\.[01]/i;
  const QUOTE_CLASS = /(?:^|[\s_-])(?:(?:block)?quote(?:d|_container|content|main)?|signature|onebox)(?:\s|$)/i;
  const BLOCKS = /^(?:p|div|br|hr|li|t[rdh]|d[dt]|pre|(?:block)?quote|section|article|aside|cite|summary|h\d)$/;
  const TYPED = /\[img\]([^[\]\s]*)\[\/img\]|!\[[^[\]]*\]\(([^\s()]*)\)|\[(\/?)(b|i|u|s|url|quote|colou?r|size|font|code|spoiler|strike)(?:[= :]([^[\]]*))?\]/gi;
  const USUAL = 13, LEAST = 6, PLAIN_STYLE = { size: USUAL };
  const brush = document.createElement("canvas").getContext("2d");

  const tidy = (text) => text.replace(/\p{Cf}/gu, "").replace(/[‐-―−]/g, "-").replace(/[“”„]/g, '"').normalize("NFKC");

  // Red, green, blue and opacity, as the browser reads a colour.
  function colour(value) {
    brush.fillStyle = "#808080";
    brush.fillStyle = /^[0-9a-f]{6}$/i.test(value) ? `#${value}` : value;
    const hex = brush.fillStyle.match(/^#(..)(..)(..)$/);
    return hex ? [...hex.slice(1).map((part) => parseInt(part, 16)), 1] : brush.fillStyle.match(/[\d.]+/g).map(Number);
  }

  function styled(outer, tag, attribute) {
    const css = attribute("style") ?? "", classes = attribute("class") ?? "", style = { ...outer };
    const declared = (name) => new RegExp(`(?<![\\w-])${name}\\s*:\\s*([^;!]*)`, "i").exec(css)?.[1].trim();
    style.folded ||= /^(?:details|spoiler)$/.test(tag) || /spoil/i.test(classes);
    style.hidden ||= /^(?:script|style|template|title|textarea|noscript|iframe)$/.test(tag);
    style.hidden ||= !style.folded && (attribute("hidden") != null || HIDING.test(css));
    style.quoted ||= /^(?:blockquote|quote|q)$/.test(tag) || QUOTE_CLASS.test(classes);
    style.struck ||= /^(?:s|strike|del)$/.test(tag) || /strike|(?:bbcode-|mycode_|bbc_)s\b/.test(classes) || BLURRING.test(css);
    if (/^(?:small|sub|sup)$/.test(tag)) style.size *= 0.83;
    const ink = declared("color") ?? (tag === "font" && attribute("color")), ground = declared("background(?:-color)?");
    if (ink && ink !== "inherit") style.ink = colour(ink);
    if (ground && colour(ground)[3] >= 0.25) style.ground = colour(ground);
    const [, digits, unit] = /^([\d.]+) ?(px|pt|%|r?em|)$/.exec(declared("font-size") ?? "") ?? [], size = +digits;
    if (unit) style.size = size * { px: 1, pt: 4 / 3, "%": style.size / 100, em: style.size, rem: 16 }[unit];
    else if (digits) style.maybeSmall = size < 2 || (size >= 8 && size <= 10) || (size >= 25 && size <= 45);
    return style;
  }

  function lookOf({ struck, size, ink, ground, maybeSmall, folded }) {
    if (struck || size < LEAST || ink?.[3] < 0.25) return UNREADABLE;
    const tone = (ink ?? ground)?.slice(0, 3);
    if (ink && ground) {
      if (tone.every((part, n) => Math.abs(part - ground[n]) < 48)) return UNREADABLE;
    } else if (ink && Math.min(...tone) >= 200) return PALE;
    else if (tone && Math.max(...tone) < 64) return DARK;
    return maybeSmall ? SMALL : folded ? FOLDED : ink ? COLOURED : PLAIN;
  }

  // A feed or a JSON answer has its posts' HTML as text.
  function htmlOf(source) {
    const bodies = [];
    if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:rss|feed)\b/.test(source)) {
      const feed = new DOMParser().parseFromString(source.trim(), "text/xml");
      for (const item of feed.querySelectorAll("item, entry")) {
        bodies.push((item.querySelector("encoded, content") ?? item.querySelector("description, summary"))?.textContent ?? "");
      }
    } else if (/^\s*\{/.test(source)) {
      try {
        const answer = JSON.parse(source);
        bodies.push(...(answer.post_stream ?? answer).posts.map((post) => post.cooked ?? post.content));
      } catch {
        return source;
      }
    }
    return bodies.length ? bodies.map((body) => `<div>${body}</div>`).join("") : source;
  }

  function read(source) {
    const html = htmlOf(source), rendered = /<(?:div|p|br|td|body)[\s/>]/i.test(html);
    const pieces = [], looks = [], quotes = [], pictures = [], typed = [{ style: PLAIN_STYLE }];

    function put(words, style) {
      const inner = typed.at(-1).style, look = Math.max(lookOf(style), lookOf(inner));
      if (style.hidden || inner.hidden) return;
      pieces.push((words = tidy(words)));
      for (let n = 0; n < words.length; n++) looks.push(look), quotes.push(Boolean(style.quoted || inner.quoted));
    }

    function picture(address, style) {
      if (!style.hidden) pictures.push({ address, quoted: Boolean(style.quoted || typed.at(-1).style.quoted) });
    }

    function type(words, style) {
      words = words.replace(/~~([^\s~][^~\n]*)~~/g, "[s]$1[/s]");
      let at = 0;
      for (const match of words.matchAll(TYPED)) {
        put(words.slice(at, match.index), style);
        at = match.index + match[0].length;
        const tag = match[4]?.toLowerCase(), value = (match[5] ?? "").replace(/^["']|["']$/g, "");
        // A board that leaves BBCode as it was typed hides nothing by it.
        if (rendered && !/^(?:url|quote|s|strike)$/.test(tag)) continue;
        if (!tag) picture(match[1] ?? match[2], style);
        else if (match[3]) {
          const opened = typed.findLastIndex((each) => each.tag === tag);
          if (opened > 0) put(typed.splice(opened)[0].after, style);
        } else if (tag === "url" || tag === "s" || html.toLowerCase().includes(`[/${tag}`)) {
          const css = { size: "font-size", color: "color", colour: "color" }[tag];
          const inner = styled(typed.at(-1).style, tag, (name) => (css && name === "style" ? `${css}:${value}` : null));
          typed.push({ tag, style: inner, after: tag === "url" ? ` ${value} ` : tag === "quote" ? "\n" : "" });
        }
      }
      put(words.slice(at), style);
    }

    function walk(node, outer) {
      if (node.nodeType === Node.TEXT_NODE) return type(node.data, outer);
      if (node.nodeType !== Node.ELEMENT_NODE) return;
      const tag = node.localName, style = styled(outer, tag, (name) => node.getAttribute(name));
      if (BLOCKS.test(tag)) put("\n", style);
      const width = parseInt(node.style?.width || node.getAttribute("width"));
      if (tag === "img" && !(width < 150)) picture(node.getAttribute("src") ?? "", style);
      for (const child of node.childNodes) walk(child, style);
      if (tag === "a" && /\/r\/|pbp1/.test(node.getAttribute("href"))) put(` ${node.getAttribute("href")} `, style);
      if ((BLOCKS.test(tag) && tag !== "br") || tag === "code") put("\n", style);
    }

    walk(new DOMParser().parseFromString(html.replace(/<(?=https?:)/g, "&lt;"), "text/html").body, PLAIN_STYLE);
    const text = pieces.join("").replace(/^( ?(?:> ?)+)(.*)/gm, (row, marks, rest, at) => {
      quotes.fill(true, at, at + row.length);
      return " ".repeat(marks.length) + rest;
    });
    const looksOf = (from, to) => looks.slice(from, to).filter((_, n) => /[^\s*_]/.test(text[from + n]));

    function legibility(at, body, end) {
      const whole = new Set(looksOf(at, end)), [own, ...rest] = looksOf(body, end);
      if (whole.has(UNREADABLE)) return whole.size === 1 ? "unreadable" : "partly";
      if (rest.some((look) => (look >= FOLDED && look !== own) || (own >= FOLDED && look === PLAIN))) return "partly";
      return own === PALE ? "pale" : own === SMALL || own === DARK ? "faint" : "clear";
    }

    function isPaleStory(lines) {
      const isOwn = (at) => !quotes[at] && !lines.some((line) => line.at <= at && at < line.end);
      const words = [...text.matchAll(/\S*:\/\/\S*|proof \w+|(\p{L}{2,})/gu)].filter((word) => word[1]);
      const own = new Set(words.filter(({ index }) => isOwn(index)).map(({ index }) => looks[index]));
      return own.has(PALE) && !own.has(PLAIN) && !own.has(DARK);
    }

    return { text, pictures, legibility, isPaleStory, isQuoted: (from, to) => quotes.slice(from, to).includes(true) };
  }

  return { read, tidy };
})();
