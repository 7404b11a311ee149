// Shortcuts for the paste box, and votes without a reload. The forms work without them.

const box = document.getElementById("paste");
const form = box.form;
const picker = form.elements.log;
const search = () => form.requestSubmit(document.getElementById("search"));

document.body.classList.add("scripted");
if (/Mac|iP/.test(navigator.platform)) form.querySelector(".keys kbd").textContent = "⌘";

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    search();
  }
});

// Pasting anywhere outside a field starts a new search.
addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!text || event.target.closest("input, textarea")) return;
  event.preventDefault();
  box.closest("details")?.setAttribute("open", "");
  box.value = text;
  box.focus();
});

picker.addEventListener("change", () => picker.files.length && search());
// A file that the browser remembers on the way back would win over what is typed next.
addEventListener("pageshow", () => (picker.value = ""));

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dropping", type === "dragover");
    if (type === "drop") {
      picker.files = event.dataTransfer.files;
      search();
    }
  });
}

form.addEventListener("submit", (event) => {
  if (event.submitter?.closest(".votes")) {
    event.preventDefault();
    vote(event.submitter);
  } else if ((picker.files[0] ?? new Blob([box.value])).size > box.dataset.maxBytes) {
    event.preventDefault();
    picker.value = "";
    Object.assign(document.getElementById("refusal"), {
      hidden: false,
      textContent: box.dataset.refusal,
    }).scrollIntoView({ block: "nearest" });
  }
});

async function vote(button) {
  const votes = button.closest(".votes");
  if (votes.ariaBusy === "true") return;
  votes.ariaBusy = "true";
  const body = new URLSearchParams({
    csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value,
    [button.name]: button.value,
  });
  const reply = await fetch(button.formAction, { method: "POST", body }).catch(() => null);
  if (reply?.status === 204) votes.textContent = "Thanks, that is counted.";
  else votes.firstElementChild.textContent = "Not counted. Try again in a minute.";
  votes.ariaBusy = "false";
}
