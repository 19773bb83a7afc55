// The pages have no build step, and must open from a file, where a browser loads no module. So their scripts
// are plain ones, and a name at the top level of one is known to all.
const { readFileSync, readdirSync } = require("node:fs");

const scripts = readdirSync("arena", { recursive: true }).filter((file) => file.endsWith(".js"));
const shared = scripts.flatMap((file) =>
  [...readFileSync(`arena/${file}`, "utf8").matchAll(/^(const|let|class|(?:async )?function\*?) (\w+)/gm)].map(
    ([, kind, name]) => [name, kind === "let" ? "writable" : "readonly"],
  ),
);

module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: {
      sourceType: "script",
      globals: { ...require("globals").browser, ...Object.fromEntries(shared), PUBLISHED_BOARDS: "readonly" },
    },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { vars: "local" }],
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Text from bots must stay text." }],
    },
  },
];
