// CommonJS, so that the packages are found through NODE_PATH, outside the project.
const globals = require("globals");

module.exports = [
  { ignores: ["tests/fixtures/"] },
  require("@eslint/js").configs.recommended,
  {
    files: ["app/live/**/*.js", "app/preview/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, nimble: "readonly" } },
  },
  { files: ["app/live/shell.js"], languageOptions: { sourceType: "module" } },
  { files: ["app/start.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.cjs", "**/*.mjs", "host/skill/*.js", "host/npm/*.js"], languageOptions: { globals: globals.node } },
];
