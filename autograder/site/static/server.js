// Talking to the server, and the small things that every page shares.

const WAIT_MILLISECONDS = 15_000;

export const byId = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** `reply` is what the server said, if it said anything. */
export class Refusal extends Error {
  constructor(message, reply = {}, status = 0) {
    super(message);
    this.reply = reply;
    // An outage ends, and a restarted server takes this page again once its new link is opened.
    this.isPassing = status === 0 || status === 403 || status >= 500;
  }
}

export async function post(address, body, options = {}) {
  let response, reply;
  try {
    response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(WAIT_MILLISECONDS),
      ...options,
    });
    reply = await response.json();
  } catch {
    throw new Refusal("The server does not answer. Is “fairlab mark” still running?");
  }
  if (!response.ok) throw new Refusal(reply.error, reply, response.status);
  return reply;
}

/** Post an action on a group. If totals would move, show whose and ask first. Resolve to whether it was done. */
export async function postForGroup(address, body) {
  let reply = await post(address, body);
  while (reply.preview) {
    const dialog = byId("moves");
    byId("moves-list").innerHTML = reply.preview;
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((done) => dialog.addEventListener("close", done, { once: true }));
    if (dialog.returnValue !== "confirm") return false;
    reply = await post(address, { ...body, confirmed: reply.stamp });
  }
  return true;
}

/** Hands a form's filled fields to `send`, and shows in the form why that failed, if it does. */
export function onSubmit(form, send) {
  form.addEventListener("submit", async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    if (form.ariaBusy) return;
    const fields = [...new FormData(form, event.submitter)].filter(([, value]) => value !== "");
    const error = form.querySelector(".error");
    form.ariaBusy = "true";
    error.textContent = "";
    try {
      await send(Object.fromEntries(fields));
    } catch (refusal) {
      error.textContent = `Not saved. ${refusal.message}`;
    }
    form.ariaBusy = null;
  });
}

/** Resolves to whether the TA has a name, once they have been asked if need be. */
export async function named() {
  if (!document.body.dataset.marker) {
    byId("naming").showModal();
    await new Promise((done) => byId("naming").addEventListener("close", done, { once: true }));
  }
  return Boolean(document.body.dataset.marker);
}

let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 4000);
}

/** Whether a key press is the page's to act on, and not a field's, a dialog's or the browser's. */
export function isShortcut(event) {
  const isTaken = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
  return !(isTaken || event.ctrlKey || event.metaKey || event.altKey);
}
