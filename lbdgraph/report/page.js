"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const WIDTH = 820;
const DRAWN = new Set(["svg", "g", "path", "circle", "rect", "text", "title"]);

// Children that are strings become text nodes, so nothing that was loaded is ever read as markup.
function make(tag, attributes, ...children) {
  const element = DRAWN.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const fill = (id, ...children) =>
  document.getElementById(id).replaceChildren(...children.flat(Infinity).filter(Boolean));
const number = (value) => String(Number(value.toPrecision(3)));
const label = (row) => (row.rank ? row.symbol || row.name : "Direct evidence");
const short = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);

function cited(citation) {
  const pmid = /^PMID:(\d+)$/.exec(citation.document);
  const name = citation.document.startsWith("row:") ? "no document" : citation.document;
  const link = pmid ? make("a", { href: `${data.pubmed}${pmid[1]}/`, rel: "noreferrer" }, name) : name;
  return [link, citation.year && ` (${citation.year})`, citation.title && ` ${citation.title}`];
}

function showAnswers(chosen) {
  fill("answers", data.rows.map((row) => make("li", {}, make(
    "button", { "aria-current": row === chosen, onclick: () => show(row) },
    make("small", {}, String(row.rank || "")),
    make("span", {}, label(row)),
    make("small", {}, row.score !== null && number(row.score)),
    make("span", { class: "tags" },
      row.reported && make("span", { class: "tag later" }, `reported in ${row.reported.year}`),
      row.flags.map((flag) => make("span", { class: "tag" }, flag))),
  ))));
}

function showFacts(row) {
  fill("chosen", row.rank ? `${row.rank}. ${row.name}` : label(row));
  const facts = [
    row.types.join(", "),
    `${row.path_count.toLocaleString("en")} path${row.path_count === 1 ? "" : "s"}`,
    row.p_value !== null && `p = ${number(row.p_value)}`,
    row.back_test !== null && `${number(100 * row.back_test)}% of such pairs became links`,
    ...Object.entries(row.signals).map(([name, value]) => `${name} ${number(value)}`),
  ];
  fill("facts", facts.filter(Boolean).join(" · "), " · ",
    make("a", { href: row.search, rel: "noreferrer" }, "search PubMed"),
    row.reported && [make("br", {}), "First reported in ", cited(row.reported)]);
}

function showPicture(row, picked) {
  const height = 70 + 62 * row.paths.length, middle = height / 2 - 8;
  const dot = ([x, y], name, colour, radius) => [
    make("circle", { cx: x, cy: y, r: radius, fill: `var(--${colour})` }, make("title", {}, name)),
    make("text", { x, y: y + radius + 15 }, short(name, colour === "between" ? 34 : 24)),
  ];
  const routes = row.paths.map((path, i) => {
    const last = path.ids.length - 1;
    const at = path.ids.map((_, j) => [90 + (WIDTH - 180) * j / last, j % last ? 32 + 62 * i : middle]);
    const steps = path.steps.map((step, j) => {
      const [[x1, y1], [x2, y2]] = [at[j], at[j + 1]], x = (x1 + x2) / 2;
      const [main] = [...step.statements, ...step.against];
      const shape = `M${x1},${y1} C${x},${y1} ${x},${y2} ${x2},${y2}`;
      return main && [
        make("path", { d: shape, "stroke-width": 1.5 + Math.log2(main.count) }),
        make("text", { x, y: (y1 + y2) / 2 - 6, class: "small" }, `${main.predicate.toLowerCase()} × ${main.count}`),
      ];
    });
    const attributes = {
      class: path === picked ? "route picked" : "route",
      onclick: () => show(row, path === picked ? null : path),
    };
    return make("g", attributes, steps,
      at.slice(1, -1).map((point, j) => dot(point, path.names[j + 1], "between", 9)));
  });
  const names = row.paths[0]?.names, low = (4 * (height - 4) - middle) / 3;  // the curve just fits
  fill("picture", names && make("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img" },
    make("path", { class: "proposed", d: `M90,${middle} C90,${low} ${WIDTH - 90},${low} ${WIDTH - 90},${middle}` }),
    routes, dot([90, middle], names[0], "source", 15), dot([WIDTH - 90, middle], names.at(-1), "target", 15)),
  row.paths.length > 1 && make("small", {}, "Click a path to see its evidence alone."));
}

function showTimeline(paths) {
  const tally = new Map();  // year: documents on the source's side, and on the target's
  for (const path of paths) path.steps.forEach((step, j) => {
    for (const [year, count] of step.statements.flatMap((statement) => statement.by_year)) {
      if (!tally.has(year)) tally.set(year, [0, 0]);
      tally.get(year)[Math.min(j, 1)] += count;
    }
  });
  if (!tally.size) return fill("timeline", make("small", {}, "None of this evidence has a year."));
  const first = Math.min(...tally.keys()), span = Math.max(...tally.keys()) - first + 1;
  const most = Math.max(...[...tally.values()].map(([near, far]) => near + far));
  const step = Math.min(WIDTH / span, 60), x = (year) => (year - first) * step;
  const bars = [...tally].map(([year, [near, far]]) => [[near, 0, "source"], [far, near, "target"]].map(
    ([count, below, colour]) => make("rect", {
      x: x(year) + 1, width: Math.max(step - 2, 1), fill: `var(--${colour})`,
      y: 80 - 76 * (count + below) / most, height: 76 * count / most,
    }, make("title", {}, `${year}: ${count}`))));
  const years = Array.from({ length: span }, (_, i) => first + i).filter((_, i) => i % Math.ceil(36 / step) === 0);
  fill("timeline", make("svg", { viewBox: `0 0 ${WIDTH} 100`, role: "img" }, bars,
    years.map((year) => make("text", { x: x(year) + Math.max(step / 2, 14), y: 96, class: "small" }, String(year)))),
  make("small", {}, `Documents a year, up to ${most}: blue for the steps from the source, green for those onward.`));
}

function showEvidence(row, paths) {
  const names = Object.fromEntries([[row.id, row.name],
    ...row.paths.flatMap((path) => path.ids.map((id, j) => [id, path.names[j]]))]);
  const statement = (s) => [
    make("h4", { class: s.predicate.startsWith("NEG_") ? "against" : "" },
      `${names[s.subject] ?? s.subject} ${s.predicate} ${names[s.object] ?? s.object} `,
      make("small", {}, `${s.count.toLocaleString("en")} document${s.count === 1 ? "" : "s"}`)),
    s.documents.map((c) => [make("p", {}, cited(c)), c.sentence && make("blockquote", {}, c.sentence)]),
  ];
  const block = (heading, statements) => statements.length &&
    make("div", { class: "path" }, make("h3", {}, heading), statements.map(statement));
  fill("evidence", block("Between the two ends", [...row.direct, ...row.against]), paths.map((path) =>
    block(path.names.join(" → "), path.steps.flatMap((step) => [...step.statements, ...step.against]))));
}

function show(row, picked) {
  const paths = picked ? [picked] : row.paths;
  showAnswers(row);
  showFacts(row);
  showPicture(row, picked);
  showTimeline(paths);
  showEvidence(row, paths);
}

const { source, target, as_of: year } = data.settings;
const asked = source ? [source].flat().join(", ") : "each source";
document.title = (target ? `What links ${asked} and ${target}` : `What might be linked to ${asked}`) +
  (year ? `, as of ${year}?` : "?");
fill("question", document.title);
fill("summary", data.notes[0], " An answer is a hypothesis: it is new to this graph, not to science.");
const entry = (term, value) => [make("dt", {}, term), make("dd", {}, String(value))];
fill("settings", Object.entries({ ...data.settings, made: data.made })
  .map(([name, value]) => entry(name.replaceAll("_", " "), value)));
fill("batches", data.batches.map((batch) =>
  entry(short(batch.name, 20), `${batch.files.slice(0, 5).join(", ")}; loaded ${batch.loaded.slice(0, 10)}`)));
fill("notes", data.notes.slice(1).map((note) => make("p", {}, note)));
if (data.rows.length) show(data.rows[0]);
