// The controls. page.py joins filter.js, sentence.js and this file into one module.

const PAGE_SIZE = 10;
const NO_FILTERS = { query: "", system: "", type: "", outcome: "" };

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const view = byId("view").elements;
const controls = byId("filters").elements;
const state = { test: null, systems: [], sentences: [], selected: [], page: 1 };

const filters = () => Object.fromEntries(new FormData(byId("filters")));
const pageCount = () => Math.max(1, Math.ceil(state.selected.length / PAGE_SIZE));

function showPanels() {
  for (const panel of document.querySelectorAll("[data-test]")) {
    const { test, unit = view.unit.value } = panel.dataset;
    panel.hidden = test !== state.test || unit !== view.unit.value;
  }
}

function showTest(name) {
  const { systems, sentences } = data.tests[name];
  const system = controls.system.value;
  Object.assign(state, { test: name, systems, sentences: sentences.map(unpack) });
  view.test.value = controls.test.value = name;
  controls.system.replaceChildren(new Option("All", ""), ...systems.map((one) => new Option(one)));
  controls.system.value = systems.includes(system) ? system : "";
  showPanels();
  applyFilters();
}

function applyFilters(values = {}) {
  for (const [name, value] of Object.entries(values)) controls[name].value = value;
  const current = filters();
  state.selected = select(state.sentences, current);
  const [found, all] = [state.selected, state.sentences].map((s) => s.length.toLocaleString("en"));
  const noun = state.sentences.length === 1 ? "sentence" : "sentences";
  byId("count").textContent = found === all ? `${all} ${noun}` : `${found} of ${all} ${noun}`;
  byId("clear").hidden = Object.keys(NO_FILTERS).every((name) => !current[name]);
  showPage(1);
}

function showPage(wanted) {
  state.page = Math.min(Math.max(Math.trunc(wanted) || 1, 1), pageCount());
  const shown = state.selected.slice((state.page - 1) * PAGE_SIZE, state.page * PAGE_SIZE);
  const item = (one) => sentenceItem(one, controls.system.value, state.systems, data.types);
  byId("list").replaceChildren(...shown.map(item));
  Object.assign(byId("page"), { value: state.page, max: pageCount() });
  byId("pages").textContent = pageCount();
  byId("previous").disabled = state.page === 1;
  byId("next").disabled = state.page === pageCount();
}

function turnTo(page) {
  showPage(page);
  byId("filters").scrollIntoView();
}

function save() {
  const systems = controls.system.value ? [controls.system.value] : state.systems;
  const href = URL.createObjectURL(new Blob([sentencesAsTsv(state.selected, systems)]));
  element("a", { href, download: `sentences.${state.test}.tsv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

view.test.addEventListener("change", () => showTest(view.test.value));
view.unit.addEventListener("change", showPanels);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", (event) =>
  event.target === controls.test ? showTest(controls.test.value) : applyFilters(),
);
byId("clear").addEventListener("click", () => applyFilters(NO_FILTERS));
byId("previous").addEventListener("click", () => turnTo(state.page - 1));
byId("next").addEventListener("click", () => turnTo(state.page + 1));
byId("page").addEventListener("change", (event) => turnTo(event.target.value));
byId("save").addEventListener("click", save);
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-filters]");
  if (link) applyFilters({ ...NO_FILTERS, ...JSON.parse(link.dataset.filters) });
});

showTest(view.test.value);
