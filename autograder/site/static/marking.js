// The marking page's keys, buttons and fields. marking-session.js holds the state that they change.

import * as edits from "./mark-edits.js";
import { Session } from "./marking-session.js";
import { draw } from "./marking-view.js";
import { rubricEditor } from "./rubric-editor.js";
import { byId, isShortcut, named } from "./server.js";

const RETRY_EVERY = 2000;
const CLAIM_EVERY = 30_000;
const FIELDS = { c: "comment", p: "adjustment" };
const KEYS = {
  a: "all", 0: "none", x: "unmark", f: "flag", e: "earlier", u: "undo", h: "names", s: "source", "?": "help",
  n: "unmarked", g: "flagged", arrowright: "next", arrowleft: "previous",
};

const { name, points, section, record } = byId("question").dataset;
const shows = { names: sessionStorage.showsNames === "true", source: false };
const session = new Session({
  address: `/mark/${name}`,
  storageKey: `unsaved-${record}-${name}`,
  section,
  limit: Number(points),
  onUpdate: () => draw(session, shows),
});
const change = (edit) => session.press(() => session.change(edit));
const go = (...where) => session.press(() => session.go(...where));
const editItem = rubricEditor(`/mark/${name}/rubric`, () => go("stay"));

const ACTIONS = {
  all: () => change((mark) => edits.tickAll(mark, session.question.rubric)),
  none: () => change(edits.zero),
  unmark: () => change(edits.unmark),
  flag: () => change(edits.flag),
  earlier: () => change(() => session.answer.earlier?.mark),
  undo: () => session.press(() => session.undo()),
  undone: () => go("stay", Object.keys(session.undone.to)[0], false),
  next: () => go("next"),
  previous: () => go("previous"),
  unmarked: () => go("unmarked"),
  flagged: () => go("flagged"),
  insist: () => session.insist(),
  giveUp: () => session.giveUp(),
  add: () => editItem(),
  help: () => byId("help").showModal(),
  names() {
    sessionStorage.showsNames = shows.names = !shows.names;
    draw(session, shows);
  },
  source() {
    shows.source = !shows.source;
    draw(session, shows);
  },
};

function leaveField() {
  if (session.draft) byId("work").focus({ preventScroll: true });
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const ends = key === "enter" && (event.target.id === "adjustment" || event.ctrlKey || event.metaKey);
  if (key === "escape" || ends) return leaveField();
  if (!isShortcut(event) || (event.repeat && !key.startsWith("arrow"))) return;
  if (key in FIELDS) byId(FIELDS[key]).focus();
  else if (key in KEYS) ACTIONS[KEYS[key]]();
  else if (/^[1-9]$/.test(key)) change((mark) => edits.tick(mark, session.question.rubric[key - 1]));
  else if (event.shiftKey && /^Digit[1-9]$/.test(event.code)) {
    change((mark) => edits.reuse(mark, session.question.comments[event.code.at(-1) - 1]));
  } else return;
  event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const { action, tick, edit, reuse } = target.closest("button")?.dataset ?? {};
  if (!(action || tick || edit || reuse)) return;
  const item = session.question.rubric.find(({ id }) => id === Number(tick ?? edit));
  leaveField(); // Safari leaves the focus in a field when a button is tapped
  if (action) ACTIONS[action]();
  else if (tick) change((mark) => edits.tick(mark, item));
  else if (reuse) change((mark) => edits.reuse(mark, reuse));
  else editItem(item);
});

for (const field of Object.values(FIELDS)) {
  byId(field).addEventListener("focus", () => session.startTyping(field));
  byId(field).addEventListener("input", ({ target }) => session.type(target.value));
  byId(field).addEventListener("blur", () => session.stopTyping());
}
byId("adjustment").addEventListener("focus", ({ target }) => target.select());

setInterval(() => session.retry(), RETRY_EVERY);
addEventListener("online", () => session.retry());
setInterval(() => session.claim(), CLAIM_EVERY);
addEventListener("pagehide", () => session.claim([]));
addEventListener("beforeunload", (event) => {
  session.outbox.flush();
  if (!session.isIdle || session.draft?.isInvalid) event.preventDefault();
});

for (const fold of document.querySelectorAll(".reference details")) {
  fold.open = localStorage[`folded-${fold.id}`] !== "true";
  fold.addEventListener("toggle", () => (localStorage[`folded-${fold.id}`] = !fold.open));
}

function follow(hash) {
  const [, how, answer] = hash.match(/^#(at|only)-(\d+)$/) ?? [];
  go(how ? "stay" : hash === "#flagged" ? "flagged" : "unmarked", answer, how === "only");
}

addEventListener("hashchange", ({ newURL }) => {
  const { hash } = new URL(newURL);
  if (hash && byId(hash.slice(1))) return; // a link within the page
  leaveField();
  follow(hash);
});
named().then(() => follow(location.hash));
