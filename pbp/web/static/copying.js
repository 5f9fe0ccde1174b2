// Copying blocks for the forum. Without it, each stands in a box from which it can be selected.
"use strict";

(() => {
  const says = document.querySelector("main").dataset;

  function showCopied(button) {
    const words = (button.dataset.copy ||= button.textContent);
    document.getElementById("announcer").textContent = button.textContent = says.copied;
    button.closest(".result")?.classList.add("copied");
    setTimeout(() => (button.textContent = words), 2000);
  }

  document.addEventListener("click", async (event) => {
    const button = event.target.closest("[data-copy]");
    if (!button) return;
    event.preventDefault();
    const text = button.closest(".copy").querySelector("textarea");
    try {
      await navigator.clipboard.writeText(text.value);
    } catch {
      // The clipboard is closed to pages on plain http.
      text.select();
      document.execCommand("copy");
    }
    if (button.href) location.assign(button.href);
    else showCopied(button);
  });

  // The round's one button makes its moves and copies their block. A browser lets a page copy only
  // during a tap, so the clipboard is promised the text. A form that is refused, or gets no answer,
  // is sent once more in the ordinary way, to show why. The host would know a repeat for one.
  // A single button can ask for the same, and with `data-replies` go straight on to the forum.
  document.addEventListener("submit", async (event) => {
    const form = event.target, button = event.submitter;
    if (!(form.matches("[data-copies]") || button?.matches("[data-copies]"))) return;
    if (!window.ClipboardItem || !navigator.clipboard) return;
    let reply, result;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    // The header keeps any notice for the page that will be seen.
    const block = fetch(location.href, { method: "POST", body, headers: { "Pbp-Unseen": "1" } }).then(async (answer) => {
      if (!answer.redirected) throw new Error("The form was refused.");
      result = answer.url;
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      reply = button?.matches("[data-replies]") && page.querySelector(".result a[data-copy]")?.href;
      // Coming back from the forum then shows the result.
      if (reply) history.replaceState(null, "", answer.url);
      return new Blob([page.querySelector(".result .copy textarea").value], { type: "text/plain" });
    });
    const copied = navigator.clipboard.write([new ClipboardItem({ "text/plain": block })]);
    const [written] = await Promise.allSettled([copied, block]);
    sessionStorage.setItem("pbp copied", written.status);
    if (!result) return HTMLFormElement.prototype.submit.call(form);
    if (!reply) return location.assign(result);
    addEventListener("pageshow", () => location.reload());
    if (written.status === "fulfilled") location.assign(reply);
    else location.reload();
  });

  if (sessionStorage.getItem("pbp copied") === "fulfilled") document.querySelector(".result")?.classList.add("copied");
  sessionStorage.removeItem("pbp copied");
})();
