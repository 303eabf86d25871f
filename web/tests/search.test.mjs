import assert from "node:assert/strict";
import test from "node:test";
import * as fc from "fast-check";
import {addIndex, prepare, rank} from "../src/search/rank.js";
import {words} from "../src/search/words.js";

fc.configureGlobal({seed: 0});

test("spellings of one thing give the same words", () => {
  for (const [first, ...others] of [
    ["Hoeffding's", "hoeffding’s", "Hoeffding´s", "Hoeffding`s", "HOEFFDINGS", "Hoeffding"],
    ["Cauchy–Schwarz", "Cauchy-Schwarz", "Cauchy — Schwarz", "cauchy\u2011schwarz", "Cauchy\u00a0Schwarz"],
    ["regularisation", "regularization", "regularized", "regularises"],
    ["Hölder", "Ho\u0308lder", "holder"],
    ["Bayes’", "Bayes's", "bayes"],
    ["sub-Gaussian", "subgaussian"],
    ["neighbours", "neighbor"],
    ["centred", "centered", "centre", "center"],
    ["labelled", "labeled"],
    ["inequalities", "inequality"],
    ["losses", "loss"],
    ["deﬁnition", "definition"],
    ["ℓ₁", "l1"],
  ]) {
    for (const other of others) assert.deepEqual(words(other), words(first), other);
  }
});

const passage = (anchor, kind, title, text, number = "") => ({anchor, kind, title, text, number, terms: []});
const BOOK = prepare({page: "p.html", title: "P", passages: [
  passage("prose", "section", "Other", "kernel trick ".repeat(50)),
  passage("heading", "section", "The kernel trick", "", "1.1"),
  passage("term", "definition", "", "We call it so."),
  passage("lemma", "statement", "The kernel trick at work", "", "Lemma 1.1"),
  passage("space", "statement", "The nullspace", "A packing of a space.", "Theorem 1.2"),
]});
addIndex(BOOK, [["Kernel trick", "p.html#term"]]);
const found = query => rank(BOOK, query).results.map(({passage}) => passage.anchor);

test("statements and index entries come before headings, and those before prose", () => {
  assert.deepEqual(found("kernel trick").slice(2), ["heading", "prose"]);
  assert.deepEqual(found("PAC"), []);
  assert.deepEqual(found("null space"), ["space"]);
  assert.deepEqual(found("Theorem 1.1"), ["lemma"]);
  assert.deepEqual(found("§1.1"), ["heading"]);
});

test("a word that the book lacks is read as initials, a beginning or a slip", () => {
  for (const query of ["KTAW", "kernel tri", "kernal trick"]) {
    assert(found(query).includes("lemma"), query);
  }
});

test("any query has an answer, which spaces around it do not change", () => {
  const piece = fc.oneof(fc.constantFrom("kernel", "1.1", "(", "Lemma", " "), fc.string({unit: "binary"}));
  fc.assert(fc.property(fc.array(piece), pieces => {
    assert.deepEqual(found(` ${pieces.join("")}\u00a0`), found(pieces.join("")));
  }));
});
