// The receipt format of docs/receipts.md on WebCrypto. It shares no code with the server's.
"use strict";

const Receipts = (() => {
  const MAX_RECEIPT = 16 * 1024;
  const utf8 = (text) => new TextEncoder().encode(text);
  const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const unhex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const join = (...parts) =>
    Uint8Array.from(parts.flatMap((part) => [...(typeof part === "string" ? utf8(part) : part)]));
  const sha256 = async (...parts) =>
    hex(new Uint8Array(await crypto.subtle.digest("SHA-256", join(...parts))));
  const isBytes = (value, size) => value instanceof Uint8Array && value.length === size;

  function require(holds, otherwise) {
    if (!holds) throw new Error(otherwise);
  }

  // Deterministic CBOR only: no tags, floats, open lengths or second spellings.
  function decode(bytes) {
    let at = 0;
    function take(count) {
      require(at + count <= bytes.length, _("it is cut short"));
      return bytes.subarray(at, (at += count));
    }
    function item(depth) {
      const [head] = take(1);
      if (head >= 0xf4 && head <= 0xf6) return [false, true, null][head - 0xf4];
      const major = head >> 5;
      let size = head & 31;
      require(major < 6 && size < 28 && depth < 18, _("it holds what no receipt may"));
      if (size > 23) {
        const width = 2 ** (size - 24);
        size = take(width).reduce((sum, byte) => sum * 256 + byte, 0);
        require(size >= (width === 1 ? 24 : 16 ** width), _("a number is not in its shortest form"));
      }
      if (major < 2) return major ? -1 - size : size;
      if (major === 2) return take(size);
      if (major === 3) return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(take(size));
      require(size <= bytes.length, _("it is cut short"));
      if (major === 4) return Array.from({ length: size }, () => item(depth + 1));
      const map = Object.create(null);
      for (let before = ""; size--; ) {
        const start = at, key = item(depth + 1), spelling = hex(bytes.subarray(start, at));
        require(spelling > before, _("a map's keys are repeated or out of order"));
        before = spelling;
        map[key] = item(depth + 1);
      }
      return map;
    }
    const value = item(0);
    require(at === bytes.length, _("something follows its end"));
    return value;
  }

  async function read(text) {
    require(text.length <= MAX_RECEIPT, _("it is longer than a receipt may be"));
    require(/^pbp1d28449a201270444([0-9a-f]{2})+$/i.test(text), _("it is not a whole receipt"));
    const message = unhex(text.slice(4));
    const [, , payload, signature] = decode(message.subarray(1));
    require(message[12] === 0xa0 && isBytes(signature, 64), _("it is not a signed entry"));
    const fields = decode(payload);
    const [version, thread, serial, time, prev, seat, kind, line, facts, chance] = fields;
    const whole = fields.length === 10 && version === 1 && isBytes(thread, 10) && facts;
    require(whole && typeof line === "string", _("it is not a version 1 entry"));
    return {
      thread: hex(thread), serial, time, prev: hex(prev), seat, kind, line, facts, chance, signature,
      keyId: hex(message.subarray(8, 12)),
      signed: join([0x84, 0x6a], "Signature1", message.subarray(2, 12), [0x40], message.subarray(13, -66)),
      digest: await sha256(payload),
      code: (await sha256("pbp1 code", payload)).slice(0, 24),
    };
  }

  async function holds(key, signature, signed) {
    const imported = await crypto.subtle.importKey("raw", unhex(key), "Ed25519", false, ["verify"]);
    return crypto.subtle.verify("Ed25519", imported, signature, signed);
  }

  // Why this browser cannot check a signature, if it cannot. That is no fault of any record.
  async function obstacle() {
    if (!globalThis.crypto?.subtle) {
      return _("This browser cannot check anything on a page that came over plain http. Save the file and open it from your disk, or use pbp verify.");
    }
    const unable = _("This browser cannot check Ed25519 signatures, so nothing was checked. Use a newer browser, or pbp verify.");
    return holds(`58${"66".repeat(31)}`, new Uint8Array(64), new Uint8Array(1)).then(() => "", () => unable);
  }

  const proseDigest = (salt, prose) => sha256(unhex(salt), prose);
  const keyId = async (key) => (await sha256(unhex(key))).slice(0, 8);
  const signedBy = async (entry, key) =>
    entry.keyId === (await keyId(key)) && holds(key, entry.signature, entry.signed);
  const sealOf = (secret) => sha256("pbp1 seal", secret);

  // Gives below(n), the next number under n that follows from a secret and a nonce.
  async function stream(secret, nonce) {
    const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
    let block = 0, words = [];
    return async function below(n) {
      require(Number.isInteger(n) && n > 0 && n <= 2 ** 32, _("it draws from nothing"));
      for (;;) {
        if (!words.length) {
          const counter = unhex((block++).toString(16).padStart(8, "0"));
          const mac = new DataView(await crypto.subtle.sign("HMAC", key, join("pbp1 chance", counter, nonce)));
          words = Array.from({ length: 8 }, (_, place) => mac.getUint32(4 * place));
        }
        const word = words.shift();
        if (word < 2 ** 32 - (2 ** 32 % n)) return word % n;
      }
    };
  }

  async function follows(pools, secret, nonce) {
    const below = await stream(secret, nonce);
    for (const pool of pools) {
      if (!pool.bag === !pool.dice) return false;
      const bag = (pool.bag ?? []).flatMap((count, kind) => Array(Math.min(count, 1000)).fill("SC?"[kind]));
      for (const claimed of pool.drawn ?? "") {
        const [token] = bag.splice(await below(bag.length), 1);
        if (claimed !== (token === "?" ? "sc"[await below(2)] : token)) return false;
      }
      for (const [sides, faces] of pool.dice ?? []) {
        for (const face of faces) if (face !== (await below(sides)) + 1) return false;
      }
    }
    return pools.length > 0;
  }

  async function changeKey(entry, key, named) {
    const next = hex(entry.facts.key), word = entry.facts.handover;
    if (entry.kind === "open") {
      require(!named.length || named.includes(next), _("its key is not the one that you named"));
    } else if (word) {
      const handed = join("pbp1 key", unhex(entry.thread), unhex(entry.prev), entry.facts.key);
      require(await holds(key, word, handed), _("the old key did not hand this game over"));
    } else {
      require(named.includes(next), _("the key changes with no handover; to go on, name {next} too", { next }));
    }
    return next;
  }

  async function checkChance({ kind, seat, serial, facts, chance }, seals, hidden) {
    const unfollowed = _("its result is not what the secret and the nonce give");
    if (chance) {
      const [secret, nonce, next] = chance;
      require(seals.get(seat) === (await sealOf(secret)), _("it does not open the seal that stood"));
      require(seals.get(seat) !== hex(next), _("it leaves an opened seal standing"));
      require(await follows(facts.pools, secret, nonce), unfollowed);
      seals.set(seat, hex(next));
    } else if (kind === "shown") {
      const { secret, nonce, result } = facts;
      const opened = (await sealOf(secret)) + (await sha256("pbp1 hidden", secret, nonce, result));
      require(hidden.get(facts.of) === opened, _("it is not the roll that was hidden"));
      require(await follows(facts.pools, secret, nonce), unfollowed);
      hidden.delete(facts.of);
    } else {
      require(!facts.pools, _("it draws with no chance"));
    }
    if (kind === "hidden") {
      require(facts.seals, _("it does not renew its seal"));
      hidden.set(serial, seals.get(seat) + hex(facts.digest));
    }
    const concerned = new Map([["open", 0], ["seat", seals.size], ["hidden", seat]]).get(kind);
    for (const [number, seal] of Object.entries(facts.seals ?? {})) {
      const allowed = kind === "restored" || kind === "key" || Number(number) === concerned;
      require(allowed, _("it sets a seal that is not its to set"));
      seals.set(Number(number), hex(seal));
    }
  }

  // Signatures, chain, keys, seals and chance. Replaying the rules is left to `pbp audit`.
  async function audit(text, named = []) {
    const lines = text.split(/[\r\n]+/).map((line) => line.trim()).filter((line) => line && line[0] !== "#");
    const entries = [], keys = [], seals = new Map(), hidden = new Map();
    for (const [serial, line] of lines.entries()) {
      try {
        const entry = await read(line), last = entries.at(-1);
        require(entry.serial === serial, _("it is missing, and {serial} is in its place", { serial: entry.serial }));
        require((entry.kind === "open") === !last, _("only the first entry opens a game"));
        require(!last || entry.thread === last.thread, _("it is from another game"));
        if (!last || entry.kind === "key") keys.push(await changeKey(entry, keys.at(-1), named));
        require(await signedBy(entry, keys.at(-1)), _("the signature fails"));
        require(entry.prev === (last?.digest ?? ""), _("it does not follow the entry before it"));
        await checkChance(entry, seals, hidden);
        entries.push(entry);
      } catch (flaw) {
        throw new Error(_("Entry {serial} fails: {cause}.", { serial, cause: flaw.message }));
      }
    }
    require(entries.length, _("There are no receipts here."));
    return { entries, keys, unshown: [...hidden.keys()] };
  }

  return { audit, follows, hex, keyId, obstacle, proseDigest, read, sealOf, signedBy, stream, unhex };
})();
