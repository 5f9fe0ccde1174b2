// Comforts. Every page works without them.
"use strict";

(() => {
  document.documentElement.classList.add("scripted");
  const thread = document.getElementById("thread")?.dataset;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const announcer = Object.assign(document.createElement("p"), { className: "unseen", role: "status" });
  document.querySelector("main").append(announcer);

  for (const time of all("time")) {
    const at = new Date(time.dateTime), year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = at.toLocaleString([], { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  }
  for (const field of all("[data-zone]")) field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

  document.addEventListener("click", async ({ target: button }) => {
    if (!button.matches("[data-copy]")) return;
    const text = button.previousElementSibling, words = (button.dataset.copy ||= button.textContent);
    try {
      await navigator.clipboard.writeText(text.value);
    } catch {
      // The clipboard is closed to pages on plain http.
      text.select();
      document.execCommand("copy");
    }
    announcer.textContent = button.textContent = "Copied";
    button.closest(".result")?.classList.add("copied");
    setTimeout(() => (button.textContent = words), 2000);
  });

  // The server draws the preview, so that no rule is written twice.
  for (const form of all("form[data-live]")) {
    const preview = form.querySelector("[data-preview]");
    let timer, latest = 0;
    async function refresh() {
      const asked = ++latest, body = new URLSearchParams(new FormData(form));
      body.set("preview", "1");
      const answer = await (await fetch(location.href, { method: "POST", body })).text();
      const page = new DOMParser().parseFromString(answer, "text/html");
      const fresh = page.querySelector(`#${form.getAttribute("id")} [data-preview]`);
      if (asked !== latest) return;
      preview.ariaBusy = null;
      if (!fresh || fresh.innerHTML === preview.innerHTML) return;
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

  // A draft is dropped only once a page shows that its form was taken.
  const sentDraft = sessionStorage.getItem("pbp draft sent");
  if (sentDraft && thread && !document.querySelector(".error")) localStorage.removeItem(sentDraft);
  sessionStorage.removeItem("pbp draft sent");
  for (const area of all("[data-draft]")) {
    const name = `pbp draft ${thread.id} ${area.dataset.draft}`, kept = localStorage.getItem(name);
    area.addEventListener("input", () => localStorage.setItem(name, area.value));
    area.form.addEventListener("submit", (event) => {
      if (!event.defaultPrevented) sessionStorage.setItem("pbp draft sent", name);
    });
    if (kept && kept !== area.value) {
      area.value = kept;
      area.closest("details")?.setAttribute("open", "");
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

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
