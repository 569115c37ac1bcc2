// Conveniences only: every page also works as plain forms.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

async function fetchPage(options) {
  try {
    const reply = await fetch(location.pathname, options);
    one("#offline").hidden = true;
    return new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    one("#offline").hidden = false;
    return null;
  }
}

// Files are sent as soon as they are chosen or dropped.
for (const form of all(".upload")) {
  const input = one("input", form), problem = one(".callout", form);
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    problem.hidden = bytes <= form.dataset.megabytes * 1e6;
    if (!problem.hidden) {
      one("span", problem).textContent = form.dataset.tooLarge;
      form.reset();
    } else if (input.files.length) {
      one(".busy", form).textContent = "Reading…";
      form.submit();
    }
  });
}
// A file dropped beside the box would otherwise replace the page.
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length || event.target.matches("[type=file]")) return;
  event.preventDefault();
  const input = one("input", event.target.closest("details:has(.upload)") ?? one(".upload") ?? new DocumentFragment());
  if (!input) return;
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change"));
});

// A slow button says so, and a second click does nothing.
addEventListener("submit", ({ submitter }) => {
  if (submitter?.dataset.busy) Object.assign(submitter, { textContent: submitter.dataset.busy, disabled: true });
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

function goTo(id) {
  const field = document.getElementById(id);
  field.closest("details")?.setAttribute("open", "");
  field.focus({ preventScroll: true });
  field.closest(".field").scrollIntoView({ block: "center" });
}

const answers = one("#answers");
if (answers) {
  let changes = 0, stale = false, sending = Promise.resolve();

  // Answers are kept as they are given, in order. One that bears on reading also refreshes the lists.
  async function send(change) {
    if (change !== changes) return;
    const body = new FormData(answers), rereads = stale;
    body.set("do", rereads ? "look" : "keep");
    const page = await fetchPage({ method: "POST", body });
    if (!rereads || change !== changes) return;
    stale = false;
    one("#rereading").textContent = "";
    if (!page) return;
    if (!one("#answers", page)) return location.reload();
    refresh(page);
  }

  function refresh(page) {
    const focused = document.activeElement;
    for (const old of all("[data-refreshed]")) {
      const fresh = page.getElementById(old.id);
      if (fresh && (fresh.textContent !== old.textContent || old.id === "field-event")) old.replaceWith(fresh);
    }
    const fault = one(".at-fault");
    fault?.closest("details")?.setAttribute("open", "");
    fault?.scrollIntoView({ block: "nearest" });
    if (!focused.isConnected) {
      const twins = [...document.getElementsByName(focused.name)];
      (twins.find((twin) => twin.value === focused.value) ?? twins[0])?.focus();
    }
  }

  answers.addEventListener("change", ({ target }) => {
    if (target.name === "target") one("#event").querySelectorAll(":checked").forEach((box) => (box.checked = false));
    if (target.closest("[data-rereads]")) {
      stale = true;
      one("#rereading").textContent = "Reading the table again…";
    }
    const change = ++changes;
    sending = sending.then(() => send(change));
  });
  answers.addEventListener("submit", () => changes++);

  answers.addEventListener("click", (event) => {
    if (event.target.matches("a.named")) {
      event.preventDefault();
      goTo(event.target.hash.slice(1));
    } else if (event.target.matches("[data-adds]")) {
      const row = event.target.parentElement, next = row.cloneNode(true);
      event.target.remove();
      row.after(next);
      one("input", next).value = one("select", next).value = "";
      one("select", next).focus();
    }
  });
  const wanted = answers.dataset.focus ?? location.hash.slice(1);
  if (document.getElementById(`field-${wanted}`)) goTo(wanted);
}

async function followStages() {
  const page = await fetchPage();
  const fresh = page && one("#stages", page), shown = one("#stages");
  if (page && !fresh) return location.reload();
  shown.append(...[...(fresh?.children ?? [])].slice(shown.children.length));
  setTimeout(followStages, 200);
}
if (one("#stages")) followStages();
