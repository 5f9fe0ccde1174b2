// Holding the story that an archive displays against its ledger.
"use strict";

const Archive = (() => {
  const bare = (text) => text.replace(/\s+/g, "");
  const textOf = (parent, selector) => parent.querySelector(selector)?.textContent ?? "";

  function struckIn(entries) {
    const struck = new Set(entries.filter((each) => each.kind === "void").map((each) => each.facts.of));
    return (entry) => struck.has(entry.serial) || (entry.kind !== "void" && struck.has(entry.facts.of));
  }

  // What has become of an entry's prose: "none", "holds", "erased", "hidden" or "changed".
  async function proseOf(item, entry) {
    const words = item.querySelector(".as-typed"), salt = words?.dataset.salt;
    if (!entry.facts.text) return words ? "changed" : "none";
    if (!words) return "erased";
    if (salt === undefined) return words.textContent.includes("(hidden)") ? "hidden" : "changed";
    const isSigned = /^[0-9a-f]{32}$/.test(salt) && (await Receipts.proseDigest(salt, words.textContent)) === Receipts.hex(entry.facts.text);
    return isSigned ? "holds" : "changed";
  }

  // An entry's line as HTML, as the filter `signed_line` renders it.
  function htmlOf(entry) {
    const letters = [...entry.line], cuts = [0, ...(entry.facts.bold ?? []), letters.length];
    const line = document.createElement("p");
    line.append(...cuts.slice(1).map((stop, number) => {
      const words = letters.slice(cuts[number], stop).join("");
      return number % 2 ? Object.assign(document.createElement("b"), { className: "signed", textContent: words }) : words;
    }));
    return line.innerHTML;
  }

  // All that an entry displays, so that nothing can be added to it either.
  function isFaithful(item, entry, prose, isStruck) {
    const time = `${new Date(1000 * entry.time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const link = item.querySelector(".forum") ? "·" : "";
    const all = [Signs.of(entry), entry.line, textOf(item, ".as-typed"), isStruck ? "·" : "", time, link];
    const remarks = [["erased", "hidden"].includes(prose), isStruck, link].filter(Boolean).length;
    if (item.querySelectorAll("[data-says]").length !== remarks) return false;
    const lines = item.querySelectorAll(".line");
    return prose !== "changed" && lines.length === 1 && lines[0].innerHTML === htmlOf(entry) && bare(item.textContent) === bare(all.join(""))
      && item.classList.contains("struck") === isStruck && !item.querySelector(".as-typed *");
  }

  // Gives the serials of the entries whose prose cannot be checked, and throws if anything differs.
  async function check(page, entries) {
    const story = page.getElementById("story"), unchecked = { erased: [], hidden: [] };
    const parts = [...(story?.querySelectorAll("h2, [data-serial]") ?? [])], isStruck = struckIn(entries);
    const titles = new Set([...FRAME_WORDS.first_scenes, ...entries.map((each) => each.facts.title)]);
    const unseen = new Set(entries.keys());
    const changed = (where) => new Error(_("The history in the archive was changed, {where}.", { where }));
    let last = -1;
    for (const part of parts) {
      if (part.localName === "h2") {
        if (!titles.has(part.textContent)) throw changed(_("at the title of a scene"));
        last = -1;
        continue;
      }
      const serial = Number(part.dataset.serial), entry = entries[serial];
      const prose = unseen.delete(serial) && serial > last && (await proseOf(part, entry));
      if (!prose || !isFaithful(part, entry, prose, isStruck(entry))) throw changed(_("at entry {serial}", { serial }));
      unchecked[prose]?.push(serial);
      last = serial;
    }
    if (unseen.size) throw changed(_("at entry {serial}", { serial: [...unseen][0] }));
    if (bare(story.textContent) !== bare(parts.map((part) => part.textContent).join(""))) throw changed(_("between its entries"));
    if (story.querySelector("[hidden], [style]")) throw changed(_("in what it lets be seen"));
    return unchecked;
  }

  return { check };
})();
