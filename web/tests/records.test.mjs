import assert from "node:assert/strict";
import test from "node:test";
import * as fc from "fast-check";
import {displace, fresh, isRecord, merge, readFile, under, writeFile} from "../src/exercise/records.js";

fc.configureGlobal({seed: 0});
const code = fc.oneof(fc.constantFrom("a", "b", "stub", " "), fc.string({unit: "binary"}));
const record = fc.record({
  version: fc.constant(1), code, stub: code, earlier: fc.array(code), passed: fc.string(),
}, {noNullPrototype: true});

const held = ({code, earlier}) => [code, ...earlier];
const written = ({code, stub, earlier}) => [...code === stub || !code.trim() ? [] : [code], ...earlier];
const keeps = (after, before) => isRecord(after) && written(before).every(text => held(after).includes(text));

test("no reset, restoration or correction loses code", () => {
  fc.assert(fc.property(record, code, (before, other) => {
    const [reset, corrected] = [displace(before, other), under(before, other)];
    assert(keeps(reset, before) && reset.code === other);
    assert(keeps(corrected, before) && corrected.stub === other);
    assert(before.stub === other || (corrected.code === other && !corrected.passed));
  }));
});

test("an import loses neither answer, and a second import changes nothing", () => {
  fc.assert(fc.property(record, record, (here, imported) => {
    const merged = merge(here, imported);
    assert(keeps(merged, here) && keeps(merged, imported) && merged.code === imported.code);
    assert.deepEqual(new Set(held(merge(merged, imported))), new Set(held(merged)));
  }));
});

test("a file holds what was exported, however its lines end", () => {
  fc.assert(fc.property(record, one => {
    const text = writeFile({one, two: fresh("")}).replaceAll("\n", "\r\n");
    assert.deepEqual(readFile(text), [["one", one], ["two", fresh("")]]);
  }));
});

test("any other file gives a sentence, and not a programmer's error", () => {
  const file = fc.jsonValue().map(answers => ({format: "mathofml answers", version: 1, answers}));
  fc.assert(fc.property(fc.oneof(fc.string(), fc.json(), file.map(JSON.stringify)), text => {
    try {
      assert(readFile(text).every(([, value]) => isRecord(value)));
    } catch (error) {
      assert.equal(error.name, "Error");
    }
  }));
});
