// The form of the archive and of the verifier that is downloaded alone.
"use strict";

(() => {
  const form = document.getElementById("verifier"), report = document.getElementById("report");
  const ledger = document.getElementById("ledger")?.textContent;
  const MEANINGS = {
    genuine: "Genuine", altered: "Changed", forged: "Forged", damaged: "Cut short or unreadable",
    unknown: "A short link or a key that is not known here", "other-thread": "From another game",
    superseded: "A later draw took it further, and is not shown", void: "Struck by the narrator",
    lost: "Signed, but not in this record", unsigned: "A result with no proof",
  };
  let pastedHtml = "";

  function say(where, words, good) {
    const className = good === undefined ? "" : `verdict ${{ true: "good", false: "bad" }[good] ?? ""}`;
    where.append(Object.assign(document.createElement("p"), { textContent: words, className }));
  }

  async function audited(text, trust) {
    const { entries, keys, unshown } = await Receipts.audit(text, trust.keys);
    if (trust.thread && trust.thread !== entries[0].thread) throw new Error("This record is of another game.");
    const whose = trust.keys.length ? "the key that you named" : `key ${keys[0]}`;
    const hidden = unshown.length ? ` Hidden rolls that were not shown: ${unshown.join(", ")}.` : "";
    const words = `All ${entries.length} entries hold, under ${whose}.${hidden}`;
    return { entries, keys, thread: entries[0].thread, words };
  }

  async function auditArchive(trust) {
    const where = document.getElementById("audit");
    where.replaceChildren();
    const found = await audited(ledger, trust), told = document.querySelectorAll("[data-serial] .line");
    const changed = found.entries.find((entry) => told[entry.serial]?.textContent !== entry.line);
    if (changed || told.length > found.entries.length) {
      throw new Error(`The history below was changed, at entry ${changed?.serial ?? found.entries.length}.`);
    }
    say(where, found.words, true);
    return found;
  }

  async function check() {
    let trust = await Posts.pins(form.pins.value);
    if (ledger) trust = await auditArchive(trust);
    const post = form.post.value.trim();
    if (!post) return;
    if (/^(#.*\s+)*pbp1\w+\s+pbp1/i.test(post)) return say(report, (await audited(post, trust)).words, true);
    if (!trust.keys.length) throw new Error("Give the game's key first, or the proof from its first post.");
    const findings = await Posts.check(pastedHtml || post, { ...trust, base: form.dataset.base });
    if (!findings.length) say(report, "No draw or proof was found in this text.", false);
    for (const { verdict, entry, posted, shown, quoted, censored } of findings) {
      const unshown = quoted ? "Genuine, and only quoted" : "Genuine, but its line is not shown";
      if (verdict === "genuine" && !shown) say(report, unshown, null);
      else say(report, MEANINGS[verdict], verdict === "genuine");
      if (censored) say(report, "A word differs, as if censored.");
      if (posted) say(report, `Posted: ${posted}`);
      if (entry) say(report, `Signed: ${entry.line}`);
    }
    say(report, `Not checked here: repeats, left-out draws${ledger ? "" : ", what followed a draw, and strikes"}.`);
  }

  function run() {
    report.replaceChildren();
    check().catch((flaw) => say(report, flaw.message, false));
  }

  form.post.addEventListener("paste", (event) => {
    const html = form.post.value ? "" : event.clipboardData.getData("text/html");
    setTimeout(() => (pastedHtml = html.includes("href=") ? html : ""));
  });
  form.post.addEventListener("input", () => (pastedHtml = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  if (ledger) run();
})();
