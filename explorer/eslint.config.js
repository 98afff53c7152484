// Paths are from the root of the repository, where .ci/explorer runs this.
import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error" } },
  {
    files: ["explorer/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Use dom.js." }))],
    },
  },
  {
    files: ["web/**/*.js"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker, FILES: "readonly", VERSION: "readonly" } },
  },
  {
    files: ["web/imports.js"],
    languageOptions: { globals: { addToLibrary: false, Module: false, HEAPU8: false, UTF8ToString: false } },
  },
  { files: ["tests/{explorer,web}/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
