// Gives every block of code a copy button.

async function copy(block) {
  if (navigator.clipboard) return navigator.clipboard.writeText(block.textContent.trimEnd());
  // Browsers offer no clipboard API over plain HTTP, which is how many teams serve on their LAN.
  getSelection().selectAllChildren(block);
  if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
}

for (const block of document.querySelectorAll(".prose pre, pre.copy")) {
  const frame = Object.assign(document.createElement("div"), { className: "copyable" });
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "quiet small",
    textContent: "Copy",
    ariaLive: "polite",
  });
  button.addEventListener("click", async () => {
    button.textContent = await copy(block).then(() => "Copied", () => "Not copied");
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  block.replaceWith(frame);
  frame.append(block, button);
}
