const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const filters = document.querySelector(".filters");

function applyFilters() {
  const search = byId("search").value.trim().toLowerCase();
  const wantedTags = all("select.tag").map((select) => select.value).filter(Boolean);
  all(".document").forEach((section, index) => {
    section.hidden = index !== (byId("file")?.selectedIndex ?? 0);
    const kinds = all(".kinds input:checked", section).map((box) => box.value);
    const notes = all(".card", section);
    const counts = new Map();
    for (const note of notes) {
      const tags = all(".tag", note).map((tag) => tag.textContent);
      const matches = wantedTags.every((tag) => tags.includes(tag)) && note.textContent.toLowerCase().includes(search);
      counts.set(note.dataset.kind, (counts.get(note.dataset.kind) ?? 0) + matches);
      note.hidden = !(matches && kinds.includes(note.dataset.kind));
      byId(note.dataset.sentence)?.classList.toggle("off", note.hidden);
    }
    for (const box of all(".kinds input", section)) box.nextElementSibling.textContent = counts.get(box.value) ?? 0;
    const shown = notes.filter((note) => !note.hidden).length;
    section.querySelector(".shown span").textContent = notes.length ? `Showing ${shown} of ${notes.length}` : "";
  });
}

function applyOrder() {
  const key = byId("order").value;
  for (const list of all(".notes")) {
    all(".card", list).sort((a, b) => a.dataset[key] - b.dataset[key]).forEach((note) => list.append(note));
  }
}

function select(note, scrollTo) {
  all(".current").forEach((element) => element.classList.remove("current"));
  note.classList.add("current");
  byId(note.dataset.sentence)?.classList.add("current");
  scrollTo?.scrollIntoView({ block: "center" });
}

function showSource(row) {
  const source = all(".paper p", row.closest(".document")).find((each) => +each.dataset.end > +row.dataset.at);
  all(".current").forEach((element) => element.classList.remove("current"));
  source?.classList.add("current");
  source?.scrollIntoView({ block: "center" });
}

document.addEventListener("click", (event) => {
  const note = event.target.closest(".card");
  const sentence = event.target.closest("mark:not(.off)");
  const row = event.target.closest("tr[data-at]");
  // Someone who has just dragged over a question wants to copy it, not to jump.
  if (!getSelection().isCollapsed && !event.target.closest("a")) return;
  if (row) {
    showSource(row);
  } else if (note) {
    event.preventDefault();
    select(note, byId(note.dataset.sentence));
  } else if (sentence) {
    select(byId(sentence.dataset.note), byId(sentence.dataset.note));
  }
});
document.addEventListener("input", applyFilters);
byId("order").addEventListener("input", applyOrder);
filters.addEventListener("submit", (event) => event.preventDefault());
filters.hidden = false;
applyFilters();
