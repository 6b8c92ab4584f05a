// The changes that the server does not have yet. They are sent one at a time, in order.
//
// A change is {id, versions, mark, worth}. `versions` names its answers, each with the
// version that the marker saw. Its id becomes their next version, so a later change can name that
// before this one is sent, and the server knows a change that it gets twice.

import { named, post } from "./server.js";

const TYPING_PAUSE = 700;

export const overlaps = (versions, ids) => ids.some((id) => id in versions);
export const atVersion = (versions, version) => Object.fromEntries(Object.keys(versions).map((id) => [id, version]));

export class Outbox {
  /** Why the first change is not saved: null, or {message, reply, isPassing}. */
  trouble = null;
  #isSending = false;
  #open = null; // the last change, while more typing may still be put into it
  #timer;

  /** `storageKey` is where the changes outlive a reload. `onReply` gets each change that the server took. */
  constructor({ address, storageKey, context, onReply, onUpdate }) {
    Object.assign(this, { address, storageKey, context, onReply, onUpdate });
    this.changes = JSON.parse(sessionStorage[storageKey] ?? "[]");
  }

  /** Queue a change. One that `isTyping` waits for a pause, so that `amend` can add to it. */
  add(change, isTyping = false) {
    this.changes.push(change);
    this.#open = isTyping ? change : null;
    this.#sendSoon();
  }

  /** Give the change `id` another mark, and return true, unless it may have been sent. */
  amend(id, mark) {
    if (this.#open?.id !== id) return false;
    this.#open.mark = mark;
    this.#sendSoon();
    return true;
  }

  /** Take these answers out of every change. */
  forget(ids) {
    for (const { versions } of this.changes) ids.forEach((id) => delete versions[id]);
    this.changes = this.changes.filter(({ versions }) => Object.keys(versions).length);
  }

  /** Send all that waits, now. It goes on past trouble only if that may pass by itself, or on `resume`. */
  flush() {
    this.#open = null;
    this.#sendSoon();
  }

  resume() {
    this.trouble = null;
    this.flush();
  }

  #sendSoon() {
    sessionStorage[this.storageKey] = JSON.stringify(this.changes);
    clearTimeout(this.#timer);
    if (this.#open) this.#timer = setTimeout(() => this.flush(), TYPING_PAUSE);
    else this.#send();
  }

  async #send() {
    const [change] = this.changes;
    if (!change || change === this.#open || this.#isSending || (this.trouble && !this.trouble.isPassing)) return;
    this.#isSending = true;
    try {
      await named();
      const reply = await post(this.address, { ...this.context, ...change });
      this.trouble = reply.conflicts.length ? { reply } : null;
      if (!this.trouble) this.changes.shift();
      sessionStorage[this.storageKey] = JSON.stringify(this.changes);
      this.onReply(change, reply);
    } catch (refusal) {
      this.trouble = refusal;
    }
    this.#isSending = false;
    if (!this.trouble) this.#send();
    this.onUpdate();
  }
}
