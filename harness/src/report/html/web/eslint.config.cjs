const { configs } = require("@eslint/js");

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

module.exports = [
  configs.recommended,
  {
    rules: {
      // tsc knows the browser's globals.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Data stays text." })),
      ],
    },
  },
];
