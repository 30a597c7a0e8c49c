// Looking a game up, and the table. All text goes into the page as text, and never as HTML.

const PAGE = 50, NAMED_COUSINS = 16, PLOTTED_HEAPS = 3000;

const $ = (id) => document.getElementById(id);
const grouping = new Intl.NumberFormat("en-US");
const grouped = (number) => number == null ? "" : grouping.format(number);
const link = (code, text = code) => element("a", { href: `#${encodeURIComponent(code)}` }, text);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child != null));
  return made;
}

// A period that a formula gives may be too large for a number.
const data = JSON.parse($("data").textContent.replace(/([[,])(\d{16,})(?=[,\]])(?=(?:[^"\n]*"[^"\n]*")*[^"\n]*$)/gm, '$1"$2"'));
const [rows, others] = [data.rows, data.others].map((list) => list.map((cells) => {
  const row = {};
  data.columns.forEach((column, place) => { row[column] = cells[place] ?? null; });
  row.solved = row.status === "proved";
  row.size = row.solved ? Number(row.preperiod) + Number(row.period) : row.lower_bound;
  return row;
}));
const rowOf = new Map([...rows, ...others].map((row) => [row.game, row]));
const nameOf = new Map(data.names.map(([name, code]) => [code, name]));
// The name under which a family is best known.
const familyName = new Map([...data.names].reverse().map(([name, code, , form]) => [form, [name, code]]));

function formOf(code) {
  const [, , , form = code, shift = 0] = data.names.find((named) => named[1] === code) ?? [];
  return digitsOf(code) ? standardForm(digitsOf(code)) : { form, shift };
}

/** The code that a reader means, or null. */
function codeOf(text) {
  const typed = text.replace(/\s/g, ""), plain = typed.toLowerCase().replace(/[-_'’‘`]/g, "");
  const code = typed.replace(/^([04]?)[,·•d](?=[0-7]+$)/, "$1.").replace(/^\./, "0.").replace(/^4\.$/, "4.0");
  if (digitsOf(code)) return spell(digitsOf(code));
  if (rowOf.has(code) || nameOf.has(code)) return code;
  const listed = /^a\d{6}$/.test(plain) && [...rowOf.values()].find((row) => row.oeis?.includes(plain.toUpperCase()));
  if (listed) return listed.game;
  const named = (fits) => data.names.find(([, , spellings]) => spellings.some(fits))?.[1];
  return named((spelling) => spelling === plain) ?? named((spelling) => plain.length > 2 && spelling.startsWith(plain)) ?? null;
}

function verdict(row) {
  const strong = (number) => element("b", {}, grouped(number));
  const period = ["period ", strong(row.period), " from heap ", strong(row.preperiod), row.saltus ? `, with saltus ${row.saltus}. ` : ". "];
  if (row.solved) return [element("b", { className: "solved" }, "Solved:"), " ", ...period];
  return [
    element("b", { className: "open" }, "Open:"),
    ...row.period ? [" the values suggest, but do not prove, ", ...period] : [" no period was found. "],
    ...row.lower_bound ? ["Any period has preperiod + period\u00a0≥\u00a0", strong(row.lower_bound), "."] : [],
  ];
}

/** A list of those of the pairs of a label and a text that have a text. */
function facts(...pairs) {
  const items = pairs.filter(([, text]) => text != null).map(([label, text]) => [element("dt", {}, label), element("dd", {}, text)]);
  return element("dl", {}, ...items);
}

const largest = (value, heap) => value == null ? null : grouped(value) + (heap == null ? "" : `, first at heap ${grouped(heap)}`);
const rare = (count, last) => [grouped(count), last == null ? "" : `the last at heap ${grouped(last)}`].filter(Boolean).join(", ") || null;
const reach = (heaps) => heaps == null ? null : 2 ** Math.round(Math.log2(heaps)) === heaps ? ["2", element("sup", {}, Math.round(Math.log2(heaps)))] : grouped(heaps);

function computed(row) {
  const share = `${grouped(row.checked_heaps)} of the heaps`;
  return facts(
    ["heaps", row.heaps_computed && grouped(row.heaps_computed) + (row.solved ? ", on which the proof rests" : "")],
    ["largest value", row.saltus ? null : largest(row.max_value, row.max_heap)],
    ["rare heaps", rare(row.rare_heaps, row.last_rare_heap)],
    ["score", row.solved || row.score == null ? null : `${row.score} (a heuristic)`],
    ["checked", { all: `the ${row.solved ? "period" : "bound"} in full`, part: share, null: "not yet" }[row.checked] ?? `${share}: ${row.checked}`],
    ["source", row.source + (row.solved && row.source === row.published_by ? "; proved again here" : "")],
    ["note", row.note],
  );
}

function published(row) {
  const entries = row.oeis?.split(" ").flatMap((entry) => [element("a", { href: `https://oeis.org/${entry}` }, entry), " "]);
  return [
    row.published_by ? null : element("p", {}, "This catalogue has no published figure for it."),
    facts(
      ["for", row.published_game && link(row.published_game)],
      ["period", grouped(row.published_period) || null],
      ["preperiod", grouped(row.published_preperiod) || null],
      ["heaps", reach(row.published_heaps)],
      ["largest value", largest(row.published_max_value, row.published_max_heap)],
      ["rare heaps", rare(row.published_rare_heaps, row.published_last_rare_heap)],
      ["credit", row.published_by],
      ["OEIS", entries],
    ),
  ];
}

/** The commands that compute a row again, as src/atlas/about.rs gives them. */
function commands(code, row) {
  const game = /^[\w.,:]+$/.test(code) ? code : `'${code}'`;
  const heaps = row?.heaps_computed ?? row?.size;
  if (!row || row.solved && heaps <= 2 ** 17) return `sprague period ${game}`;
  const last = row.solved ? "" : ` -n ${heaps - 1}`;
  const window = heaps >= 2 ** 24 && /^[\d.!]*[4-7]/.test(code) ? " --window" : "";
  return `sprague run ${game}${last} --table T${window}\nsprague verify --table T --full`;
}

function cousins(code, form) {
  const list = element("p", { className: "cousins" }, "…");
  const fill = (most) => {
    const all = cousinsOf(form).filter((cousin) => cousin !== code);
    const onclick = () => { fill(Infinity); list.children[most].focus(); };
    const more = all.length > most ? [element("button", { type: "button", onclick }, `and ${grouped(all.length - most)} more`)] : [];
    list.replaceChildren(...all.length ? all.slice(0, most).map((cousin) => link(cousin)) : ["none"], ...more);
  };
  // The first list takes a moment, so the rest is shown before it.
  setTimeout(fill, 30, NAMED_COUSINS);
  return list;
}

let chosen = null, drawValues = () => {};

function showGame(text) {
  const card = $("card"), code = codeOf(text), heading = (title) => element("h3", {}, title);
  [chosen, drawValues, card.hidden] = [null, () => {}, /^(0?\.?|4)$/.test(text.trim())];
  document.title = `${code ? `${code} · ` : ""}Atlas of octal games`;
  if (!code) {
    const names = data.names.filter(([, code]) => rowOf.has(formOf(code).form)).flatMap(([name, code]) => [", ", link(code, name)]);
    card.replaceChildren(element("p", {}, `Nothing here is called “${text.trim()}”. Type a code such as 0.77 or 4.045, whose digits run from 0 to 7`, names.length ? ", or one of " : "", names.slice(1), "."));
    $("said").textContent = "";
    return;
  }
  const { form, shift } = formOf(code), digits = digitsOf(code);
  chosen = rowOf.get(form);
  const row = chosen?.status === "pending" ? null : chosen && shifted(chosen, shift);
  const summary = element("p", { className: "verdict" }, row ? verdict(row) : "The atlas has no figure for this game.");
  const kinship = form === code ? [] : [" Its values are ", shift ? `${shift > 1 ? `${shift} zeros` : "a zero"} and then ` : "", "those of its standard form, ", link(form), "."];
  const left = element("div", {}, row && [heading("Computed here"), computed(row)], chosen && [heading("Published by others"), ...published(chosen)]);
  const right = element("div", {});
  if (digits) {
    const heaps = Math.min(row?.solved ? Math.max(40, row.preperiod + 4 * row.period) : Infinity, PLOTTED_HEAPS);
    const values = valuesOf(digits, heaps + 1), canvas = element("canvas", { role: "img", ariaLabel: `The nim-values of heaps 0 to ${heaps}` });
    drawValues = () => plotValues(canvas, values, row?.solved ? row.preperiod : Infinity);
    right.append(heading("The first values, from heap 0"), element("p", {}, `${values.slice(0, 32).join(", ")}, …`), canvas);
    right.append(heading("Cousins of up to five digits"), cousins(code, form));
  }
  card.replaceChildren(
    element("h2", {}, code, " ", element("span", {}, nameOf.get(code))),
    summary,
    element("p", { className: "quiet" }, digits && rulesOf(digits), kinship),
    element("div", { className: "halves" }, left, right),
    heading(row ? "To check it" : "To compute it"),
    element("pre", {}, commands(code, row)),
  );
  $("said").textContent = `${code}. ${summary.textContent}`;
  drawValues();
}

const number = (key) => ({ key: (row) => row[key] == null ? null : Number(row[key]), cell: (row) => grouped(row[key]) });
const proved = (key) => ({ key: (row) => row.solved ? Number(row[key]) : null, cell: (row) => row.solved ? grouped(row[key]) : "" });
const words = (key, cell = key) => ({ className: "words", key, cell });
const alias = (row) => {
  const [name, code = row.shortest_cousin] = familyName.get(row.game) ?? [];
  return code === row.game ? name : `cousin of ${name ?? code}`;
};
const columns = [
  { title: "standard form", ...words((row) => row.game, (row) => [link(row.game), alias(row) ? element("small", {}, alias(row)) : null]) },
  { title: "status", ...words((row) => row.solved, (row) => element("span", { className: row.solved ? "solved" : "open" }, row.solved ? "solved" : "open")) },
  { title: "preperiod + period", key: (row) => row.size, cell: (row) => (row.solved || !row.size ? "" : "≥ ") + grouped(row.size) },
  { title: "period", ...proved("period") },
  { title: "preperiod", ...proved("preperiod") },
  { title: "rare heaps", ...number("rare_heaps") },
  { title: "largest value", ...number("max_value") },
  { title: "score", ...number("score") },
  { title: "published", ...words((row) => row.published_period ? "period" : row.published_heaps ? "heaps" : null) },
].filter(({ key }, place) => place < 3 || rows.some((row) => key(row) != null));
let order = { column: columns[2], sign: -1 }, shown = rows, length = PAGE, points = [];

/** Keeps the rows that pass the filters, in order. Empty cells come last. */
function choose() {
  const { status, digits, published, rare, code } = Object.fromEntries(new FormData($("filters")));
  const pattern = new RegExp(`^${code.trim().replace(/^\./, "0.").replace(/[^\w?]/g, "\\$&").replaceAll("?", ".")}`);
  shown = rows.filter((row) => (!status || row.solved === (status === "solved"))
    && (!digits || row.shortest_cousin.length - 2 <= digits)
    && (!published || (published === "yes" ? row.published_game : !row.published_by))
    && (!rare || row.rare_heaps != null && row.rare_heaps <= rare)
    && (pattern.test(row.game) || pattern.test(row.shortest_cousin)));
  const { column: { key }, sign } = order;
  shown.sort((a, b) => (key(a) == null) - (key(b) == null) || sign * ((key(a) > key(b)) - (key(a) < key(b))));
  const solved = shown.filter((row) => row.solved).length;
  $("count").textContent = `${grouped(shown.length)} of ${grouped(rows.length)} standard forms: ${grouped(solved)} solved, ${grouped(shown.length - solved)} open.`;
  length = PAGE;
  columns.forEach((column, place) => {
    $("titles").children[place].ariaSort = column !== order.column ? null : sign < 0 ? "descending" : "ascending";
  });
  draw();
}

function draw() {
  const cell = (row) => ({ className = "", cell }, place) => element(place ? "td" : "th", place ? { className } : { className, scope: "row" }, cell(row));
  $("rows").replaceChildren(...shown.slice(0, length).map((row) => element("tr", { className: row === chosen ? "chosen" : "" }, columns.map(cell(row)))));
  $("more").hidden = length >= shown.length;
  $("more").textContent = `Show ${grouped(Math.min(3 * length, shown.length - length))} more`;
  drawPlots();
}

function drawPlots() {
  $("wide").hidden = $("rows").offsetWidth <= $("count").offsetWidth + 1;
  points = plotGames($("plot"), rows, shown, chosen);
  drawValues();
}

/** The point of the plot that a pointer is on or near. */
function pointAt({ offsetX, offsetY }) {
  const gap = (point) => Math.hypot(point.x - offsetX, point.y - offsetY);
  return points.filter((point) => gap(point) < 18).sort((a, b) => gap(a) - gap(b))[0];
}

/** Shows the game that the address names. */
function follow(event) {
  if (location.hash === "#terms") return;
  $("query").value = new URLSearchParams(`game=${location.hash.slice(1)}`).get("game");
  showGame($("query").value);
  draw();
  if (event && !$("card").hidden) {
    $("card").focus({ preventScroll: true });
    $("find").scrollIntoView();
  }
}

$("titles").append(...columns.map((column) => {
  const onclick = () => {
    order = { column, sign: order.column === column ? -order.sign : column.className ? 1 : -1 };
    choose();
  };
  return element("th", { className: column.className ?? "", scope: "col" }, element("button", { type: "button", onclick }, column.title));
}));
$("query").oninput = () => {
  showGame($("query").value);
  history.replaceState(null, "", `#${encodeURIComponent($("query").value.trim())}`);
  draw();
};
$("find").onsubmit = () => { $("card").focus(); return false; };
$("filters").oninput = choose;
$("filters").onsubmit = () => false;
$("more").onclick = () => {
  const first = length;
  length *= 4;
  draw();
  $("rows").children[first].querySelector("a").focus();
};
$("plot").onpointermove = (event) => {
  const point = pointAt(event), tip = $("tip");
  [tip.hidden, $("plot").style.cursor] = [!point, point ? "pointer" : ""];
  if (!point) return;
  tip.textContent = `${point.row.shortest_cousin}: ${point.row.solved ? "solved" : "open"}`;
  tip.style.left = `${Math.min(point.x + 10, $("plot").clientWidth - tip.offsetWidth)}px`;
  tip.style.top = `${point.y + 12}px`;
};
$("plot").onpointerleave = () => { $("tip").hidden = true; };
$("plot").onclick = (event) => {
  if (pointAt(event)) location.hash = encodeURIComponent(pointAt(event).row.shortest_cousin);
};
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  $("query").focus();
  $("query").select();
});
addEventListener("hashchange", follow);
addEventListener("resize", drawPlots);
matchMedia("(prefers-color-scheme: dark)").onchange = drawPlots;

const solvedCount = rows.filter((row) => row.solved).length;
$("totals").textContent = (data.codes ? `${grouped(data.codes)} codes of up to five digits, in ` : "")
  + `${grouped(rows.length)} standard forms. ${grouped(solvedCount)} of those have a proved period, and ${grouped(rows.length - solvedCount)} are open.`;
choose();
follow();
