import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "fuzz/", "src/web/page/vendor/"] },
  js.configs.recommended,
  {
    files: ["src/web/page/**/*.js", "site/page/*.js"],
    languageOptions: { globals: globals.browser },
    // Users' text must stay text.
    rules: { "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }] },
  },
  { files: ["tests/page/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
