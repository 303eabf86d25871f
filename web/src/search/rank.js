// Orders the book's passages for a query. A number comes first, then the statements and
// index entries that are named so, then other titles, and last the running text.
import {FORMULA, titleWords, words} from "./words.js";

const NUMBER = /^(?:(\p{L}{2,})\.?|§)?\s*\(?((?:\d+|[a-z])(?:\.\d+)*)\)?\.?$/u;
const SHORT = {
  __proto__: null,
  thm: "theorem", eqn: "equation", "(": "equation", "§": "section", chapter: "section", appendix: "section",
};
const STATEMENTS = ["theorem", "lemma", "proposition", "corollary", "definition", "algorithm"];
const WEIGHT = {statement: 1.5, definition: 1.3, solution: 0.5, code: 0.5, citation: 0.5};

// A page is as publish/site/excerpts.py writes it.
export function prepare({page, title, passages}) {
  return passages.map(passage => {
    const body = words(passage.text.replace(FORMULA, " ")), own = titleWords(passage.title);
    return {...passage, page, where: title, own, body, all: new Set([...own, ...body]), entries: []};
  });
}

// Gives each passage the entries of the book's index that lead to it.
export function addIndex(passages, index) {
  const byAddress = new Map(passages.flatMap(passage =>
    [passage.anchor, ...passage.terms].map(anchor => [`${passage.page}#${anchor}`, passage])));
  for (const [name, address] of index) {
    byAddress.get(address)?.entries.push({name, words: words(name), anchor: address.split("#")[1]});
  }
}

// Does a run of the words spell the phrase? So "null space" and "nullspace" find each other.
function spells(list, phrase) {
  return list.some((_, start) => {
    let joined = "";
    while (start < list.length && joined.length < phrase.length && phrase.startsWith(joined)) {
      joined += list[start++];
    }
    return joined === phrase;
  });
}

// From 0 to 4: how nearly a name is the query.
function likeness(name, query) {
  const phrase = query.join(""), share = phrase.length / name.join("").length;
  if (spells(name, phrase)) return share === 1 ? 4 : 2 + share;
  return query.every(word => name.includes(word)) ? 1 + Math.min(share, 1) : 0;
}

function byNumber(passage, [whole, typed = "", number]) {
  const [, kind = "section", own] = passage.number.toLowerCase().match(/^(?:(\S+) )?\(?([^)]*)/);
  const word = SHORT[typed || whole[0]] ?? typed;
  if (own !== number || !(typed || number.includes("."))) return 0;
  if (word ? kind.startsWith(word) : passage.kind === "statement") return 2000;
  // Statements share one counter, so a theorem that is asked for may be a lemma.
  return !word || (passage.kind === "statement" && STATEMENTS.some(s => s.startsWith(word))) ? 1500 : 0;
}

function judge(passage, typed, query) {
  const {kind, own, body, entries, title} = passage;
  if (kind === "code" && /[_.]/.test(typed) && `.${title.toLowerCase()}`.endsWith(`.${typed}`)) {
    return {score: 1800};
  }
  const titled = likeness(kind === "code" ? words(title.split(".").at(-1)) : own, query);
  const [indexed, entry] = entries.map(entry => [likeness(entry.words, query), entry])
    .reduce((best, next) => next[0] > best[0] ? next : best, [0]);
  if (kind === "statement" && (titled || indexed)) {
    const aside = /^(Example|Remark)/.test(passage.number);
    return {score: 500 + 100 * Math.max(titled, indexed - 0.2) + (aside ? 0 : 120)};
  }
  if (indexed) return {score: 500 + 100 * indexed, entry};
  if (titled && passage.page.includes("/api/")) return {score: titled === 4 ? 150 : 10 * titled};
  if (titled) return {score: 200 + 30 * titled + 20 * (kind === "section")};
  if (!query.every(word => passage.all.has(word))) return {score: 0};
  const hits = body.filter(word => query.includes(word)).length / query.length;
  const together = query.length > 1 && spells(body, query.join(""));
  return {score: (WEIGHT[kind] ?? 1) * (1 + 30 * together + 25 * hits / (hits + 1 + body.length / 200))};
}

function commonest(candidates) {
  const counts = new Map();
  for (const candidate of candidates) counts.set(candidate, (counts.get(candidate) ?? 0) + 1);
  return [...counts].reduce((best, next) => next[1] > best[1] ? next : best, ["", 0])[0];
}

function oneSlipApart(a, b) {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return [[1, 1], [0, 1], [1, 0]].some(([i, j]) => a.slice(same + i) === b.slice(same + j));
}

// A word that the book lacks may be initials, the start of a word, or a slip.
function meant(passages, word, next, alone) {
  // With the next it may also be one word, which `spells` finds as it is.
  if (passages.some(({all}) => all.has(word) || all.has(word + next))) return [word];
  const names = passages.flatMap(({own, entries}) => [own, ...entries.map(entry => entry.words)]);
  const like = test => commonest(passages.flatMap(({all}) => [...all].filter(test)));
  const spelled = names.filter(name => name.length > 2 && name.map(part => part[0]).join("") === word);
  return (commonest(spelled.map(name => name.join(" ")))
    || (word.length > (alone ? 3 : 2) && like(other => other.startsWith(word)))
    || (word.length > 5 && like(other => oneSlipApart(word, other)))
    || word).split(" ");
}

// The words that were sought, and the results as {passage, entry}, best first.
export function rank(passages, text) {
  const typed = text.normalize("NFKC").trim().toLowerCase().replace(/^["“]|["”]$|\(\)$/g, "");
  const number = typed.match(NUMBER), given = words(typed);
  const query = given.flatMap((word, at) => meant(passages, word, given[at + 1] ?? "", given.length === 1));
  const results = passages.map(passage => {
    const score = number ? byNumber(passage, number) : 0;
    const asWords = !score && query.length && !number?.[2].includes(".");
    return {passage, ...asWords ? judge(passage, typed, query) : {score}};
  });
  return {query, results: results.filter(({score}) => score).sort((a, b) => b.score - a.score)};
}
