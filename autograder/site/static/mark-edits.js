// What each key does to a mark. Each function returns the fields that change.

export const NO_MARK = { marked: false, items: [], adjustment: 0, comment: "", flagged: false, typed: false };

export const paragraphs = (comment) => comment.split("\n\n").map((text) => text.trim()).filter(Boolean);
export const isSame = (one, other) => plain(one) === plain(other);

const plain = (m) => JSON.stringify([m.marked, m.items.toSorted(), m.adjustment, m.comment.trim(), m.flagged, m.typed]);
const ticksOf = (mark) => (mark.marked ? mark.items : []); // a cleared cell of the gradebook leaves its ticks
const toggled = (list, value) => (list.includes(value) ? list.filter((x) => x !== value) : [...list, value]);

/** Items that earn points replace a mark from the gradebook, which had counted them already. */
function withItems(mark, items, earnsPoints) {
  const isReplaced = mark.typed && earnsPoints;
  const adjustment = isReplaced || !mark.marked ? 0 : mark.adjustment;
  return { marked: Boolean(items.length || adjustment), items, adjustment, typed: mark.typed && !isReplaced };
}

export const tick = (mark, item) => item && withItems(mark, toggled(ticksOf(mark), item.id), item.points > 0);
export const tickAll = (mark, rubric) => withItems(mark, rubric.filter((i) => i.points > 0).map((i) => i.id), true);
export const zero = () => ({ marked: true, items: [], adjustment: 0, typed: false });
export const unmark = () => ({ marked: false, items: [], adjustment: 0, typed: false });
export const flag = (mark) => ({ flagged: !mark.flagged });
export const reuse = (mark, text) => text && { comment: toggled(paragraphs(mark.comment), text).join("\n\n") };

/** Return null unless `text` is empty or a number within `limit` of zero. */
export function adjust(mark, text, limit) {
  const number = text.trim().replace(",", ".").replace("\u2212", "-");
  const adjustment = Number(number);
  if (!/^([+-]?(\d+\.?\d*|\.\d+))?$/.test(number) || Math.abs(adjustment) > limit) return null;
  const items = ticksOf(mark);
  return { marked: Boolean(number || items.length), items, adjustment, typed: mark.typed && adjustment !== 0 };
}
