"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [bar] = all(".filter");
const search = bar.querySelector("input");
const buttons = all(".filter button");
const totals = new Map(buttons.map((button) => [button, button.querySelector("b").textContent]));
const rows = all(".filtered");
const wordsOf = new Map();
// Other words by which a reader may look for a verdict.
const SYNONYMS = {
  erratum: "errata misprints typos errors wrong",
  mismatch: "mismatches errata erratum misprints typos errors wrong",
  invalid: "errors wrong",
  refuted: "counterexamples errors false wrong",
};
let verdict = "";

// A row of a table has one for each of its results.
const verdictsOf = (item) => (item.dataset.verdict ?? "").split(" ").filter(Boolean);

// A proof that is folded away would match with nothing to show for it.
function words(item) {
  if (!wordsOf.has(item)) {
    const copy = item.cloneNode(true);
    for (const proof of all("details", copy)) proof.remove();
    const synonyms = verdictsOf(item).map((own) => SYNONYMS[own] ?? "");
    wordsOf.set(item, plain([item.dataset.words ?? "", ...synonyms, copy.textContent].join(" ")));
  }
  return wordsOf.get(item);
}

// What a keyboard types should find what a typesetter printed.
function plain(text) {
  const unaccented = text.replace(/[‘’ʼ′´`]/g, "'").normalize("NFKD").replace(/[\u0300-\u0336]/g, "");
  return unaccented.replace(/[“”„]/g, '"').replace(/[\p{Pd}−]/gu, "-").replace(/\s+/g, " ").toLowerCase();
}

function show(chosen, query) {
  verdict = buttons.some((button) => button.value === chosen) ? chosen : "";
  if (search.value !== query) search.value = query;
  const terms = plain(query).split(" ").filter(Boolean);
  const matches = (item) => terms.every((term) => words(item).includes(term));
  const isFiltered = verdict !== "" || terms.length > 0;
  const found = rows.filter(matches).flatMap(verdictsOf);
  for (const button of buttons) {
    const count = found.filter((own) => button.value === "" || own === button.value).length;
    button.querySelector("b").textContent = terms.length ? count.toLocaleString("en") : totals.get(button);
    button.setAttribute("aria-pressed", button.value === verdict);
  }
  for (const item of all(".filtered, .searched")) {
    item.hidden = (verdict !== "" && !verdictsOf(item).includes(verdict)) || !matches(item);
  }
  // A heading within a table stays only while a row under it does.
  for (const body of all("#rows .printed tbody")) {
    let hasRows = false;
    for (const row of [...body.rows].reverse()) {
      if (row.matches(".filtered")) hasRows ||= !row.hidden;
      else if (row.matches(".note")) [row.hidden, hasRows] = [isFiltered && !hasRows, false];
    }
  }
  document.body.classList.toggle("is-filtered", isFiltered);
  for (const part of all(".unfiltered")) part.hidden = isFiltered;
  const isEmpty = (group) => isFiltered && !group.querySelector(":is(.filtered, .searched):not([hidden])");
  for (const group of all(".group")) group.hidden = isEmpty(group);
  for (const note of all(".nothing")) note.hidden = !isEmpty(document);
  const shown = rows.filter((row) => !row.hidden).length;
  bar.querySelector("output").value = isFiltered ? `${shown} of ${rows.length} rows` : "";
}

function showAddressed() {
  const parameters = new URLSearchParams(location.search);
  show(parameters.get("verdict") ?? "", parameters.get("q") ?? "");
}

function record(hash) {
  const parameters = Object.entries({ verdict, q: search.value }).filter(([, value]) => value);
  const address = new URL(location);
  [address.search, address.hash] = [new URLSearchParams(parameters), hash];
  history.replaceState(null, "", address);
}

// The findings stand above the bar, so what it leaves could otherwise lie below the screen.
function scrollToBar() {
  scrollTo(0, bar.previousElementSibling.getBoundingClientRect().bottom + scrollY);
}

function choose(chosen, query) {
  show(chosen, query);
  record("");
  scrollToBar();
}

function measure() {
  document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`);
}

// A link to something that the filter hides, or that is folded or scrolled away, would otherwise lead nowhere.
function reveal() {
  const target = document.querySelector(":target");
  measure();
  if (!target) return location.search && scrollToBar();
  if (target.closest("[hidden]")) {
    show("", "");
    record(location.hash);
  }
  if (target.matches("article, tr")) for (const proof of all(".proof", target)) proof.open = true;
  const frame = target.closest(".frame");
  if (frame) (target.querySelector("[id]") ?? target).scrollIntoView({ block: "center", inline: "center" });
  (frame ?? target).scrollIntoView();
}

// Paper does not scroll, so the style sheet scales down a formula that is wider than its line.
function measureFormulas() {
  const formulas = all("math").filter((math) => !math.closest("details:not([open])"));
  const widths = formulas.map((math) => math.getBoundingClientRect().width / parseFloat(getComputedStyle(math).fontSize));
  formulas.forEach((math, at) => math.style.setProperty("--width", Math.max(widths[at], 1)));
}

bar.hidden = false;
for (const button of buttons) button.addEventListener("click", () => choose(button.value, search.value));
search.addEventListener("input", () => choose(verdict, search.value));
new ResizeObserver(measure).observe(bar);
addEventListener("popstate", showAddressed);
addEventListener("hashchange", reveal);
addEventListener("load", reveal);
addEventListener("beforeprint", measureFormulas);
showAddressed();
