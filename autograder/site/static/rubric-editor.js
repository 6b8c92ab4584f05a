// The dialog that adds, changes or removes a rubric item.

import { byId, named, onSubmit, postForGroup } from "./server.js";

const form = byId("item").querySelector("form");

/** Returns the function that opens the dialog on an item, or on none to add one. */
export function rubricEditor(address, afterwards) {
  let edited;
  onSubmit(form, async (fields) => {
    await named();
    if (await postForGroup(address, { ...fields, id: edited?.id, seen: edited?.seen })) byId("item").close();
  });
  byId("item").addEventListener("close", afterwards);
  return (item) => {
    edited = item;
    form.elements.text.value = item?.text ?? "";
    form.elements.points.value = item?.points ?? "";
    form.elements.remove.hidden = !item;
    form.querySelector(".error").textContent = "";
    byId("item-uses").textContent = item
      ? `A change reaches every mark that has it: ${item.uses} so far.`
      : "Give it points below zero for a deduction.";
    byId("item").showModal();
  };
}
