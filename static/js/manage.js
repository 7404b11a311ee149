// Dropping files, the progress of an upload, and pages that follow their jobs.

const POLL_MS = document.getElementById("progress") ? 1000 : 4000;
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Each rendering has another CSRF token, which is no reason to replace a button in use.
const looks = (part) => part.innerHTML.replace(/<input type="hidden"[^>]*>/g, "");

async function follow() {
  if (!document.hidden) {
    const response = await fetch(location.href).catch(() => null);
    if (response?.redirected) return location.reload();
    const html = response?.ok && (await response.text().catch(() => null));
    if (html) {
      const fresh = parse(html);
      for (const part of document.querySelectorAll("[data-follows]")) {
        update(part, fresh.getElementById(part.id));
      }
      if (!fresh.querySelector("[data-live]")) return;
    }
  }
  setTimeout(follow, POLL_MS);
}

function update(part, fresh) {
  if (!fresh || looks(part) === looks(fresh)) return;
  const controls = () => [...part.querySelectorAll("a, button, [tabindex]")];
  const focused = controls().indexOf(document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  controls()[focused]?.focus({ preventScroll: true });
}

function acceptDrops(form) {
  const zone = form.querySelector(".drop");
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return say(form, "Zip the folder, and drop the archive.", true);
    }
    form.elements.files.files = event.dataTransfer.files;
    say(form, "");
    form.querySelector("button").focus();
  });
}

function say(form, text, isFault = false) {
  const output = form.querySelector("output");
  output.value = text;
  output.classList.toggle("failed", isFault);
}

function send(form) {
  const { mostFiles } = form.dataset;
  if (form.elements.files.files.length > Number(mostFiles)) {
    return say(form, `That is more than ${mostFiles} files. Put them into one .zip.`, true);
  }
  const [button, bar] = [form.querySelector("button"), form.querySelector("progress")];
  const request = new XMLHttpRequest(); // fetch does not report how much has been sent
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => say(form, "Saving…");
  request.onloadend = () => {
    [button.disabled, bar.hidden] = [false, true];
    if (request.status === 200) return location.assign(request.responseURL);
    const fault = parse(request.responseText).querySelector("#upload .errorlist")?.textContent;
    const cause = request.status === 413 ? "it is too large" : request.statusText || "no connection";
    say(form, fault ?? `The upload failed: ${cause}.`, true);
  };
  [button.disabled, bar.hidden] = [true, false];
  say(form, "Sending. Stay on this page.");
  request.open("POST", form.action);
  request.send(new FormData(form));
}

const upload = document.getElementById("upload");
if (upload) {
  acceptDrops(upload);
  upload.addEventListener("submit", (event) => {
    event.preventDefault();
    send(upload);
  });
}
if (document.querySelector("[data-live]")) setTimeout(follow, POLL_MS / 2);
