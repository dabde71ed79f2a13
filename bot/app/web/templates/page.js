// Every page works without this script.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.parentElement.querySelector("code");
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Browsers offer the clipboard only over HTTPS and on localhost.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// Behind a proxy or a tunnel, only the browser knows by which address it reached the server.
for (const field of document.querySelectorAll("[data-here]")) {
  field.value = new URL(".", location).href;
}

document.querySelector("form[data-send]")?.submit();

// A step that is done on GitHub, in another tab, shows here as soon as the reader is back.
if (document.querySelector("[data-leaves]")) {
  document.addEventListener("visibilitychange", () => document.hidden || location.reload());
}
