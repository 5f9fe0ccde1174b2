// Comforts. Every page works without them.
"use strict";

(() => {
  document.documentElement.classList.add("scripted");
  const thread = document.getElementById("thread")?.dataset;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const says = document.querySelector("main").dataset;
  // How long a preview may lag behind its form, in milliseconds.
  const PATIENCE = 4000;
  const announcer = element("p", { id: "announcer", className: "unseen", role: "status" });
  document.querySelector("main").append(announcer);

  // The host joins a page's forms for browsers without scripts. Here each is its own again.
  function unjoin(part) {
    for (const field of part.querySelectorAll("[form=joined]")) {
      field.removeAttribute("form");
      field.removeAttribute("formaction");
    }
  }
  unjoin(document);
  document.getElementById("joined")?.remove();

  // The page's language, in the reader's own variety of it.
  const { lang } = document.documentElement, locales = [...navigator.languages.filter((each) => each.startsWith(lang)), lang];
  for (const time of all("time")) {
    const at = new Date(time.dateTime), year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = at.toLocaleString(locales, { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  }
  for (const field of all("[data-zone]")) field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

  // The server draws the preview, so that no rule is written twice.
  for (const form of all("form[data-live]")) {
    const preview = form.querySelector("[data-preview]");
    let timer, patience, latest = 0;
    // The host then shows the true preview before it takes the form.
    function markStale() {
      if (preview.classList.contains("stale")) return;
      preview.classList.add("stale");
      preview.ariaBusy = null;
      preview.querySelector("[name=_shown]")?.remove();
      preview.prepend(
        element("p", { className: "error", textContent: (announcer.textContent = says.stale) }),
        element("input", { type: "hidden", name: "_shown", value: "stale" }),
      );
    }
    async function refresh() {
      const asked = ++latest, body = new URLSearchParams(new FormData(form));
      body.set("preview", "1");
      clearTimeout(patience);
      patience = setTimeout(markStale, PATIENCE);
      // The header asks for a preview of these very fields, even where a new page would have others.
      const asking = fetch(location.href, { method: "POST", body, headers: { "Pbp-Unseen": "1" } });
      const answer = await asking.then((it) => it.text()).catch(() => "");
      const page = new DOMParser().parseFromString(answer, "text/html");
      const fresh = page.querySelector(`#${form.getAttribute("id")} [data-preview]`);
      if (asked !== latest) return;
      clearTimeout(patience);
      if (!fresh) return markStale();
      preview.ariaBusy = null;
      preview.classList.remove("stale");
      unjoin(fresh);
      if (fresh.innerHTML === preview.innerHTML) return;
      preview.replaceChildren(...fresh.childNodes);
      announcer.textContent = preview.querySelector("[data-say]")?.textContent ?? "";
    }
    form.addEventListener("input", ({ target }) => {
      clearTimeout(timer);
      latest++;
      preview.ariaBusy = "true";
      timer = setTimeout(refresh, target.matches("[type=text], textarea") ? 250 : 0);
    });
    form.addEventListener("submit", (event) => {
      if (event.submitter?.name !== "preview") return;
      event.preventDefault();
      refresh();
    });
  }

  // A browser cannot point at a missing field inside a closed fold.
  function unfold(field) {
    for (let fold = field.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  }
  document.addEventListener("invalid", ({ target }) => unfold(target), true);

  // A draft is its member's, since a browser may be shared and a seat may change hands.
  // It is dropped only once the host says that it took that very form.
  const sent = JSON.parse(sessionStorage.getItem("pbp draft sent"));
  if (sent && sent.form === thread?.taken) {
    for (const name of sent.drafts) [name, `${name} over`].forEach((each) => localStorage.removeItem(each));
  }
  const draftName = (area) => `pbp draft ${thread.member} ${area.dataset.draft}`;
  document.addEventListener("submit", ({ target: form }) => {
    const drafts = [...form.querySelectorAll("[data-draft]")].map(draftName), fields = new FormData(form);
    sessionStorage.setItem("pbp draft sent", JSON.stringify({ form: fields.get("key") + fields.get("form"), drafts }));
  });
  for (const area of all("[data-draft]")) {
    const name = draftName(area), kept = localStorage.getItem(name);
    area.addEventListener("input", () => {
      localStorage.setItem(name, area.value);
      localStorage.setItem(`${name} over`, area.defaultValue);
    });
    if (!kept || kept === area.value) continue;
    function restore() {
      area.value = kept;
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }
    unfold(area);
    if (area.value === (localStorage.getItem(`${name} over`) ?? "")) {
      restore();
    } else {
      // What is stored is newer than the text that the draft began from, so both are shown.
      const button = element("button", { type: "button", className: "quiet", textContent: says.restore });
      const offer = element("div", { className: "notice" });
      offer.append(element("p", { className: "lines", textContent: kept }), button);
      button.addEventListener("click", () => (restore(), offer.remove()));
      area.closest("label").after(offer);
    }
  }

  // Sending one form loads the page anew, which must not empty the others.
  const BESIDE = `pbp beside ${thread?.member} ${location.pathname}`, isBox = (field) => /checkbox|radio/.test(field.type);
  const UNKEPT = "[type=hidden], [type=file], [type=password], [data-draft], [name=_sure]";
  const fieldsOf = (form) => [...form.querySelectorAll(`:is(input, select, textarea)[name]:not(${UNKEPT})`)];
  const stateOf = (field) => (isBox(field) ? field.checked : field.value);
  const keyOf = (field) => `${field.name} ${isBox(field) ? field.value : ""}`;
  const pristine = new Map(all("form[method=post]").flatMap(fieldsOf).map((field) => [field, stateOf(field)]));
  for (const { form, key, was, state } of JSON.parse(sessionStorage.getItem(BESIDE)) ?? []) {
    const alike = [...pristine.keys()].filter((field) => keyOf(field) === key && pristine.get(field) === was);
    // A form may have become another, as a hand does when it is drawn further.
    const hasMoved = alike.length === 1 && was === "" && !document.getElementById(form);
    const field = hasMoved ? alike[0] : alike.find((each) => each.form.id === form);
    if (!field) continue;
    field[isBox(field) ? "checked" : "value"] = state;
    unfold(field);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  sessionStorage.removeItem(BESIDE);
  document.addEventListener("submit", ({ target: sentForm, submitter }) => {
    if (submitter?.name === "preview" && sentForm.matches("[data-live]")) return;
    const typed = [...pristine].filter(([field, was]) => field.form && field.form !== sentForm && stateOf(field) !== was);
    const kept = typed.map(([field, was]) => ({ form: field.form.id, key: keyOf(field), was, state: stateOf(field) }));
    sessionStorage.setItem(BESIDE, JSON.stringify(kept));
  });

  // What the browser keeps goes when it forgets its games, and a member's part when they erase.
  function forget(isMeant) {
    for (const storage of [localStorage, sessionStorage]) {
      Object.keys(storage).filter((name) => name.startsWith("pbp ") && isMeant(name)).forEach((name) => storage.removeItem(name));
    }
  }
  document.addEventListener("submit", ({ target: form }) => {
    const fields = new FormData(form), member = fields.get("member") ?? thread?.member;
    const isSure = !form.querySelector("[type=checkbox][name$=sure]:not(:checked)");
    if (fields.get("do") === "sign-out") forget(() => true);
    if (fields.get("do") === "erase" && isSure) forget((name) => name.split(" ").includes(member));
  });

  // Copied text has lost its links' targets, which the clipboard's HTML still has.
  for (const area of all("[data-keeps-html]")) {
    const html = area.form.elements.html;
    area.addEventListener("input", () => (html.value = ""));
    area.addEventListener("paste", (event) => {
      const whole = area.selectionEnd - area.selectionStart === area.value.length;
      const copied = whole ? event.clipboardData.getData("text/html") : "";
      setTimeout(() => (html.value = copied.includes("href=") ? copied : ""));
    });
  }

  async function pulse() {
    if (document.hidden) return;
    const answer = await fetch(thread.pulse).catch(() => null);
    if (answer?.ok && (await answer.json()).seen > Number(thread.seen)) {
      document.getElementById("news").hidden = false;
    }
  }
  if (thread) {
    setInterval(pulse, 15000);
    document.addEventListener("visibilitychange", pulse);
  }
})();
