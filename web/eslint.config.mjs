import js from "@eslint/js";
import globals from "globals";

export default [
  {ignores: ["dist/"]},
  js.configs.recommended,
  {files: ["**/*.js"], languageOptions: {globals: globals.browser}},
  {files: ["src/exercise/worker.js"], languageOptions: {globals: {NUMPY: "readonly"}}},
  {files: ["**/*.mjs"], languageOptions: {globals: globals.node}},
];
