// CommonJS, so that the packages are found through NODE_PATH, outside the project.
const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, nimble: "readonly" } },
  },
  { files: ["shell.js"], languageOptions: { sourceType: "module" } },
  { files: ["*.cjs"], languageOptions: { globals: globals.node } },
];
