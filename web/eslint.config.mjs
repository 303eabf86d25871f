import js from "@eslint/js";
import globals from "globals";

const fromSphinx = {MathJax: "readonly", Search: "readonly"};

export default [
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: {sourceType: "script", globals: {...globals.browser, ...fromSphinx}},
  },
];
