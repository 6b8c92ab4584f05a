// What every page has: the TA's name, the search, forms that save, and tables that sort.

import { byId, isShortcut, named, onSubmit, post, postForGroup, toast } from "./server.js";

// The cookie holds the token from now on, so keep it off the screen and out of the history.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

byId("marker").addEventListener("click", () => byId("naming").showModal());
onSubmit(byId("naming").querySelector("form"), async (fields) => {
  const { value: name } = await post("/name", fields);
  document.body.dataset.marker = byId("marker").textContent = name;
  byId("naming").close();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && isShortcut(event)) {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "Escape" && event.target === byId("search")) {
    event.target.blur();
  }
});

byId("section")?.addEventListener("change", async ({ target }) => {
  await post("/section", { section: target.value }).catch((refusal) => toast(refusal.message));
  history.replaceState(null, "", location.pathname + location.search); // the open answer may be another section's
  location.reload();
});

for (const form of document.querySelectorAll("form[data-post]")) {
  onSubmit(form, async (fields) => {
    await named();
    if (!(await postForGroup(form.dataset.post, fields))) return;
    sessionStorage.savedForm = form.id;
    location.reload();
  });
}

if (sessionStorage.savedForm) {
  const form = byId(sessionStorage.savedForm);
  delete sessionStorage.savedForm;
  (form?.closest("details")?.querySelector("summary") ?? form?.querySelector("button"))?.focus();
  toast("Saved.");
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () =>
    navigator.clipboard.writeText(`${byId(button.dataset.copy).textContent}\n`).then(
      () => toast("Copied."),
      () => toast("The browser refused to copy. Select the code instead."),
    ),
  );
}

for (const button of document.querySelectorAll("[data-sortable] thead button")) {
  button.addEventListener("click", () => {
    const [heading, rows] = [button.parentElement, button.closest("table").tBodies[0]];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const value = (row) => Number(row.cells[heading.cellIndex].dataset.value);
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    rows.append(...[...rows.rows].sort((a, b) => sign * (value(a) - value(b))));
  });
}
