// The state of the marking page, apart from how it is drawn.
//
// Only a move changes the answer on screen, and it waits until every change is saved. What is
// pressed during a move waits for the answer that it brings. Anything else becomes a change to the
// answer on screen at once.

import { NO_MARK, adjust, isSame } from "./mark-edits.js";
import { Outbox, atVersion, overlaps } from "./outbox.js";
import { counted, post, toast } from "./server.js";

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Session {
  answer = null; // as the server sent it, with the `mark` and `versions` that our changes give it
  question = { rubric: [], comments: [], progress: null };
  move = null; // the one under way: {to, at, alone, isSending, trouble}
  draft = null; // the typing in the field that has the focus: {field, text, ...}
  undone = null; // the last step that was undone on an answer that is not on screen
  isAlone = false; // whether the answer is open apart from those that are identical to it
  hasSaved = false; // whether a change was saved since the last move
  steps = []; // for undo: {id, place, before, from, to}; the last two are versions
  #waiting = [];
  #lastShown;

  constructor({ address, storageKey, section, limit, onUpdate }) {
    Object.assign(this, { address, limit, onUpdate, context: { tab: newId(), section } });
    this.outbox = new Outbox({
      address: `${address}/save`,
      storageKey,
      context: this.context,
      onReply: (change, reply) => this.#saved(change, reply),
      onUpdate: () => this.#proceed(),
    });
  }

  get mark() {
    return (!this.move && this.answer?.mark) || NO_MARK;
  }

  get trouble() {
    return this.outbox.trouble ?? this.move?.trouble ?? null;
  }

  /** Whether a move is held up. The page then takes no keys, which would pile up for unseen answers. */
  get isStuck() {
    return Boolean(this.move && this.trouble);
  }

  get isIdle() {
    return !this.move && !this.outbox.changes.length;
  }

  /** Run `action` on the answer on screen, or on the one that is loading once it is there. */
  press(action) {
    if (this.isStuck) return toast("That was not saved: the next answer is not here yet.");
    if (this.move) this.#waiting.push(action);
    else action();
    this.onUpdate();
  }

  /** Start a move from the answer on screen, or from the answer `at`. */
  go(to, at = this.#lastShown, alone = to === "stay" && this.isAlone) {
    this.move = { to: to === "previous" && !this.answer && at ? "stay" : to, at, alone };
    this.outbox.flush();
    this.#proceed();
  }

  /** Change the mark on screen. `edit` takes it, and returns the fields that change. */
  change(edit, draft = null) {
    const { answer } = this;
    if (!answer) return toast("That was not saved: no answer is open.");
    const mark = { ...answer.mark, ...edit(answer.mark) };
    if (isSame(mark, answer.mark)) return;
    const last = this.steps.at(-1);
    const continues = draft && last?.draft === draft; // a run of typing is one step of undo
    if (!(continues && this.outbox.amend(last.id, mark))) {
      const id = this.#send(answer.versions, mark, Boolean(draft));
      const to = atVersion(answer.versions, id);
      const step = { place: answer.place, before: answer.mark, from: answer.versions, draft };
      if (continues) Object.assign(last, { id, to });
      else this.steps.push({ ...step, id, to });
      answer.versions = { ...to };
    }
    answer.mark = mark;
  }

  /** Take back the last change, on the answer that it was made to. */
  undo() {
    const step = this.steps.pop();
    if (!step) return toast("There is nothing to undo.");
    const mark = this.#fitted(step.before);
    const id = this.#send(step.to, mark);
    const ids = Object.keys(step.to);
    for (const { to } of this.steps) {
      for (const each of ids) if (to[each] === step.from[each]) to[each] = id;
    }
    const shown = this.answer?.versions ?? {};
    if (!overlaps(shown, ids)) this.undone = step;
    else if (JSON.stringify(shown) === JSON.stringify(step.to)) Object.assign(this.answer, { mark, versions: atVersion(shown, id) });
    else {
      this.answer = null; // the answers on screen no longer have one mark
      this.go("stay");
    }
  }

  startTyping(field) {
    this.draft = { field, text: null, isAhead: Boolean(this.move) };
  }

  type(text) {
    const { draft } = this;
    const isFirst = draft.text === null;
    draft.text = text;
    if (!this.move) this.#applyDraft(draft);
    else if (isFirst) this.#waiting.push(() => this.#applyDraft(draft));
    this.onUpdate();
  }

  stopTyping() {
    if (this.draft?.isInvalid) this.#refuseAdjustment();
    this.draft = null;
    this.outbox.flush();
    this.onUpdate();
  }

  /** Try again whatever failed for a cause that may have passed. */
  retry() {
    if (this.outbox.trouble?.isPassing) this.outbox.flush();
    else if (this.move?.trouble?.isPassing) this.#open();
  }

  /** Send the first change again, over what was in its way. */
  insist() {
    const { conflicts = [], rubric } = this.outbox.trouble?.reply ?? {};
    const [first] = this.outbox.changes;
    if (!first) return this.#open();
    for (const { id, version } of conflicts) first.versions[id] = version;
    if (rubric && !conflicts.length) {
      this.#takeQuestion(this.outbox.trouble.reply);
      for (const change of this.outbox.changes) {
        Object.assign(change, { mark: this.#fitted(change.mark), worth: this.question.worth });
      }
      if (this.answer) this.answer.mark = this.#fitted(this.answer.mark);
    }
    const step = this.steps.find(({ id }) => id === first.id);
    if (step && conflicts.length === Object.keys(first.versions).length) step.before = conflicts[0].mark;
    this.outbox.resume();
    this.onUpdate();
  }

  /** Drop what is held up: the changes to the answers in trouble, or else the move. */
  giveUp() {
    if (!this.outbox.trouble) {
      this.move = null;
      this.#waiting = [];
      return this.onUpdate();
    }
    const { conflicts } = this.outbox.trouble.reply;
    const ids = conflicts?.map(({ id }) => `${id}`) ?? Object.keys(this.outbox.changes[0].versions);
    this.outbox.forget(ids);
    for (const { to } of this.steps) ids.forEach((id) => delete to[id]);
    this.steps = this.steps.filter(({ to }) => Object.keys(to).length);
    this.outbox.resume();
    const shown = ids.find((id) => id in (this.answer?.versions ?? {}));
    if (shown) this.answer = null; // its mark is one that the record does not have
    if (this.move) this.#proceed();
    else this.go("stay", shown);
  }

  /** Tell the server which answers this tab has open, so that it gives them to nobody else. */
  claim(answers = Object.keys(this.answer?.versions ?? {})) {
    post(`${this.address}/claim`, { ...this.context, answers }, { keepalive: true }).catch(() => {});
  }

  #send(versions, mark, isTyping = false) {
    const id = newId();
    this.undone = null;
    this.outbox.add({ id, versions: { ...versions }, mark, worth: this.question.worth }, isTyping);
    return id;
  }

  #fitted(mark) {
    const items = mark.items.filter((id) => this.question.rubric.some((item) => item.id === id));
    const lostAll = mark.items.length && !items.length && !mark.adjustment;
    return { ...mark, items, marked: mark.marked && !lostAll };
  }

  #applyDraft(draft) {
    draft.base ??= this.mark;
    if (draft.field === "comment") {
      // It was typed into an empty field, before the answer's own comment was there.
      if (draft.isAhead) draft.text = [draft.base.comment, draft.text].filter(Boolean).join("\n\n");
      draft.isAhead = false;
      return this.change(() => ({ comment: draft.text }), draft);
    }
    const adjusted = adjust(draft.base, draft.text, this.limit);
    draft.isInvalid = !adjusted;
    if (!adjusted && draft !== this.draft) this.#refuseAdjustment();
    this.change(() => adjusted ?? draft.base, draft);
  }

  #refuseAdjustment() {
    toast(`Not saved. An adjustment is a number from -${this.limit} to ${this.limit}.`);
  }

  #saved(change, reply) {
    this.#takeQuestion(reply);
    this.hasSaved = true;
    if (reply.replaced) toast(`A new upload has replaced ${counted(reply.replaced, "answer")} that you marked. It will come up again by itself.`);
    if (Object.values(this.answer?.versions ?? {}).includes(change.id)) Object.assign(this.answer, reply.saved);
  }

  #takeQuestion({ rubric, worth, rubric_notice, comments, progress }) {
    // Comments keep their places, and so their keys, however their counts change.
    const kept = this.question.comments.filter((text) => comments.includes(text));
    this.question = { rubric, worth, rubric_notice, progress, comments: [...new Set([...kept, ...comments])] };
  }

  #proceed() {
    if (this.move && !this.move.trouble && !this.outbox.changes.length) this.#open();
    this.onUpdate();
  }

  async #open() {
    const { move } = this;
    if (!move || move.isSending) return;
    move.isSending = true;
    const asked = { ...this.context, move: move.to, at: move.at, alone: move.alone };
    const reply = await post(`${this.address}/open`, asked).catch((refusal) => void (move.trouble = refusal));
    move.isSending = false;
    if (reply && move === this.move) this.#arrive(reply);
    this.onUpdate();
  }

  #arrive(reply) {
    this.#takeQuestion(reply);
    if (reply.answer || this.move.to === "stay") this.#lastShown = reply.answer?.id;
    Object.assign(this, { answer: reply.answer, isAlone: this.move.alone, move: null, hasSaved: false, undone: null });
    while (!this.move && this.#waiting.length) this.#waiting.shift()();
    if (!this.move && this.draft) this.draft.isAhead = false;
  }
}
