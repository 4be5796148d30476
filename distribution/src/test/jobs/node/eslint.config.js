const js = require("@eslint/js");

const globals = Object.fromEntries(["process", "console", "setTimeout", "Buffer", "performance"].map((name) => [name, "readonly"]));

module.exports = [js.configs.recommended, { languageOptions: { sourceType: "commonjs", globals } }];
