import js from "@eslint/js";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc", "write"];

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the globals
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-eval": "error",
      "no-new-func": "error",
    },
  },
  {
    files: ["page/**"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({
        ...(property === "write" && { object: "document" }), property, message: "A string never becomes markup; use dom.js.",
      }))],
    },
  },
];
