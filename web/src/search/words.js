// Reduces text to words that match whatever the apostrophe, dash, case, plural or spelling.
// A query and the book go through the same rules, so a result need not be a real word.

const IGNORED = new Set(["a", "an", "the", "of", "for", "and", "in", "on", "to", "is", "what"]);
const RULES = [
  [/(?<=...)ies$/, "y"],
  [/(?<=ss|x|ch|sh)es$/, ""],
  [/(?<=..[^sui])s$/, ""],
  [/(?<=..[iy])z/g, "s"], // symmetrization, analyze
  [/(?<=....[iy]s)(ation|e|ed|ing)$/, ""],
  [/(?<=...)our/, "or"], // neighbour
  [/(?<=cen|me)t(re|red|ring|ered|ering)$/, "ter"],
  [/(?<=...)ll/, "l"], // labelled
  [/^gray/, "grey"],
];
const known = new Map();

function stem(word) {
  if (!known.has(word)) known.set(word, RULES.reduce((text, rule) => text.replace(...rule), word));
  return known.get(word);
}

export function words(text) {
  const plain = text.replace(/['’‘ʼ`´]s?(?![\p{L}\p{N}])/giu, "")
    .normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
    .replace(/(?<![\p{L}\p{N}])(sub|non|semi|over|under|multi)[\p{Pd}−]/gu, "$1");
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).filter(word => !IGNORED.has(word)).map(stem);
}

export const FORMULA = /\\\((.*?)\\\)/g;

// A title's formulas count, so that "l1" finds a title with \ell_1.
export const titleWords = title =>
  words(title.replace(FORMULA, (_, tex) => tex.replaceAll("\\ell", "l").replace(/[\\_^{}]/g, "")));
