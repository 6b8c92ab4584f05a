// Draws the marking page from its session. Only the fields named `html` or `…_html` are put in as
// HTML, and the server has cleaned those.

import { paragraphs } from "./mark-edits.js";
import { byId, counted, element } from "./server.js";

const button = (action) => document.querySelector(`[data-action="${action}"]`);
const signed = (points) => `${points < 0 ? "−" : "+"}${Math.abs(Number(points.toFixed(2)))}`;
const drawn = {};

/** Return true if `part` was last drawn from something else. Drawing anew loses focus and scroll. */
function hasChanged(part, ...from) {
  const last = drawn[part];
  drawn[part] = JSON.stringify(from);
  return last !== drawn[part];
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // or a screen reader says it again
}

export function draw(session, shows) {
  const { answer, mark, question } = session;
  byId("work").ariaBusy = Boolean(session.move);
  drawStatus(session);
  drawTrouble(session);
  drawFields(session);
  if (!question.progress) return;
  drawProgress(question.progress);
  if (!session.move) drawAnswer(session, shows);
  drawChoices(question, mark);
  setText("points", `${(session.move ? null : answer?.points) ?? "–"}`);
  byId("points").classList.toggle("quiet", !session.isIdle);
  button("flag").ariaPressed = mark.flagged;
  button("flag").title = mark.flagged && answer.flagged_by ? `Flagged by ${answer.flagged_by}` : "";
  button("flagged").hidden = !question.progress.flagged;
  button("undo").ariaDisabled = !session.steps.length;
  byId("undone").hidden = !session.undone;
  if (session.undone) setText("undone-text", `Undo put answer ${session.undone.place} back to: ${describe(session.undone.before, question.rubric)}.`);
}

function drawStatus({ answer, outbox, move, draft, hasSaved }) {
  let [text, kind] = [answer ? (answer.mark.marked ? `Marked by ${answer.who}` : "Unmarked") : "", ""];
  if (outbox.trouble || draft?.isInvalid) [text, kind] = ["Not saved", "failed"];
  else if (outbox.changes.length) text = "Saving…";
  else if (move) text = "Loading…";
  else if (hasSaved) [text, kind] = ["✓ Saved", "saved"];
  setText("status", text);
  byId("status").className = kind;
}

/** Return the message for what is held up, and the labels of the buttons that insist and that give up. */
function troubleTexts({ trouble, outbox, question }) {
  if (!outbox.trouble) return [`The answer did not load. ${trouble.message}`, "Try again", "Go back"];
  const { conflicts, rubric = question.rubric } = trouble.reply;
  const ids = conflicts?.map(({ id }) => id) ?? Object.keys(outbox.changes[0].versions);
  const yours = `Yours: ${describe(outbox.changes.findLast(({ versions }) => ids[0] in versions).mark, rubric)}`;
  if (conflicts) {
    const [theirs] = conflicts;
    const isSome = Object.keys(outbox.changes[0].versions).length > ids.length;
    const cause = `${theirs.who || "Someone"} changed ${isSome ? `${ids.length} of these marks` : "this mark"} in the meantime.`;
    return [`${cause}\nNow: ${describe(theirs.mark, rubric)}\n${yours}`, "Use mine", "Keep it as it is now"];
  }
  if (trouble.reply.rubric) return [`${trouble.message}\n${yours}`, "My mark stands", "Drop my change"];
  const waiting = `${counted(outbox.changes.length, "change")} not saved. ${trouble.message}`;
  // A change whose reply was lost may have been saved, so it cannot be dropped.
  return trouble.isPassing ? [`${waiting} This page keeps trying.`, "Try now", ""] : [waiting, "Try again", "Drop my change"];
}

function drawTrouble(session) {
  const [text, insist, giveUp] = session.trouble ? troubleTexts(session) : ["", "", ""];
  if (!hasChanged("trouble", text, insist, giveUp)) return;
  const [box, appears] = [byId("trouble"), byId("trouble").hidden];
  if (!text && box.contains(document.activeElement)) byId("work").focus({ preventScroll: true });
  box.hidden = !text;
  setText("trouble-text", text);
  Object.assign(button("insist"), { textContent: insist, hidden: !insist });
  Object.assign(button("giveUp"), { textContent: giveUp, hidden: !giveUp });
  // Someone who is typing keeps the focus, or their next letters would be taken for keys.
  if (text && appears && !session.draft) box.focus();
}

function describe(mark, rubric) {
  const ticked = rubric.flatMap((item, n) => (mark.items.includes(item.id) ? [n + 1] : []));
  const parts = [
    mark.marked ? (ticked.length ? `ticked ${ticked.join(", ")}` : "nothing ticked") : "no mark",
    mark.adjustment && `adjusted by ${signed(mark.adjustment)}`,
    mark.flagged && "flagged",
    mark.comment && `“${mark.comment}”`,
  ];
  return parts.filter(Boolean).join("; ");
}

function drawFields({ answer, mark, move, draft, isStuck }) {
  for (const [id, stored] of [["comment", mark.comment], ["adjustment", `${mark.adjustment || ""}`]]) {
    const [field, isFocused] = [byId(id), draft?.field === id];
    const text = (isFocused ? draft.text : null) ?? stored;
    // A disabled field would lose the focus, and the next letters would be taken for keys.
    field.readOnly = move ? isStuck && !(isFocused && draft.text !== null) : !answer;
    if (field.value === text) continue;
    field.value = text;
    if (isFocused && id === "adjustment") field.select();
  }
  const html = mark.comment ? answer.comment_html : "";
  if (hasChanged("preview", html)) byId("preview-text").innerHTML = html;
  byId("preview").hidden = !html;
}

function drawProgress({ answers, unmarked }) {
  Object.assign(byId("progress"), { max: answers || 1, value: answers - unmarked });
  setText("count", `${answers - unmarked} of ${answers} marked`);
}

function drawAnswer({ answer, question, isAlone, draft }, shows) {
  const size = Object.keys(answer?.versions ?? {}).length;
  const together = size > 1 ? ` · ${size} ${answer.blank ? "blank" : "identical"}, marked together` : "";
  setText("whose", answer ? `Answer ${answer.place} of ${answer.places}${together}` : "No answer is open");
  button("names").ariaPressed = shows.names;
  button("source").ariaPressed = shows.source;
  if (hasChanged("names", shows.names && answer?.students)) drawNames(shows.names && answer);
  if (hasChanged("notes", answer?.notes)) {
    byId("notes").replaceChildren(...(answer?.notes ?? []).map((text) => element("p", { className: "notice" }, text)));
  }
  setText("truth", answer?.truth ?? "");
  byId("truth").hidden = !answer?.truth;
  if (hasChanged("earlier", answer?.earlier)) drawEarlier(answer?.earlier, question.rubric);
  if (hasChanged("other", answer?.id)) {
    byId("other").hidden = !answer?.other_html;
    byId("other").open = Boolean(answer?.opens_other);
    byId("other-text").innerHTML = answer?.other_html ?? "";
  }
  if (hasChanged("answer", answer ? [answer.id, shows.source] : question.progress)) {
    if (answer) byId("answer").innerHTML = shows.source ? answer.source_html : answer.html;
    else byId("answer").replaceChildren(...nothingLeft(question.progress));
    if (answer?.blank) byId("answer").prepend(element("p", { className: "empty" }, "No answer was found."));
    byId("work").scrollTo(0, 0);
    scrollTo(0, 0);
    const isBusy = draft || document.activeElement.closest("#trouble, dialog");
    if (!isBusy) (byId("onward") ?? byId("work")).focus({ preventScroll: true });
  }
  const hash = answer ? `#${isAlone ? "only" : "at"}-${answer.id}` : "";
  if (location.hash !== hash) history.replaceState(null, "", location.pathname + hash);
}

function drawNames(answer) {
  const names = (answer?.students ?? []).map(({ id, label }) => element("li", {}, element("a", { href: `/students/${id}` }, label)));
  if (answer?.unnamed) names.push(element("li", {}, `and ${answer.unnamed} more`));
  byId("names").replaceChildren(...names);
  byId("names").hidden = !names.length;
}

function drawEarlier(earlier, rubric) {
  byId("earlier").hidden = !earlier;
  if (!earlier) return;
  const given = earlier.points === null ? "It had" : `${earlier.who} gave it ${counted(earlier.points, "point")}`;
  setText("earlier-mark", `Another attempt had a different answer. ${given}: ${describe(earlier.mark, rubric)}`);
  byId("earlier-changes").innerHTML = earlier.changes_html;
}

function nothingLeft({ answers, unmarked, others }) {
  let text = answers ? "Every answer to this question is marked." : "There is no answer to mark.";
  if (unmarked) text = `There is no other such answer for you.${others.length ? ` The rest are open with ${others.join(" and ")}.` : ""}`;
  const next = document.querySelector(".heading [aria-current] + a");
  const onward = next
    ? element("a", { href: next.href, className: "button", id: "onward" }, `Go on to: ${next.title}`)
    : element("a", { href: "/", className: "button", id: "onward" }, "See the progress");
  return [element("h3", {}, text), element("p", { className: "quiet" }, "The left arrow goes back to the last answer."), onward];
}

function drawChoices({ rubric, rubric_notice, comments }, mark) {
  const focused = document.activeElement.id;
  if (hasChanged("rubric", rubric.map(({ seen }) => seen))) byId("rubric").replaceChildren(...rubric.map(rubricRow));
  if (hasChanged("comments", comments)) byId("comments").replaceChildren(...comments.map(commentRow));
  if (document.activeElement.id !== focused) byId(focused)?.focus({ preventScroll: true });
  rubric.forEach((item, n) => (byId(`tick-${n}`).ariaPressed = mark.marked && mark.items.includes(item.id)));
  comments.forEach((text, n) => (byId(`reuse-${n}`).ariaPressed = paragraphs(mark.comment).includes(text)));
  Object.assign(byId("rubric-notice"), { textContent: rubric_notice, hidden: !rubric_notice });
}

function choice(id, key, ...children) {
  const keys = key ? [element("kbd", { ariaHidden: "true" }, key)] : [];
  return element("button", { id, type: "button", className: "choice" }, ...keys, ...children);
}

function rubricRow(item, n) {
  const tick = choice(`tick-${n}`, n < 9 && `${n + 1}`, element("span", { innerHTML: item.html }), element("b", {}, signed(item.points)));
  const edit = element("button", { id: `edit-${n}`, type: "button", className: "plain", ariaLabel: `Edit item ${n + 1}` }, "Edit");
  tick.dataset.tick = edit.dataset.edit = item.id;
  return element("li", {}, tick, edit);
}

function commentRow(text, n) {
  const reuse = choice(`reuse-${n}`, n < 9 && `⇧${n + 1}`, element("span", {}, text));
  reuse.dataset.reuse = reuse.title = text;
  return element("li", {}, reuse);
}
