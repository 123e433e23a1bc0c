import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

export default typescript.config({
  files: ["src/**/*.{ts,tsx}", "tests/**/*.ts"],
  extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
  plugins: { "react-hooks": hooks },
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    ...hooks.configs.recommended.rules,
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
    ],
    // Names and comments from files stay text.
    "no-restricted-syntax": ["error", "JSXAttribute[name.name='dangerouslySetInnerHTML']", "Identifier[name='innerHTML']"],
  },
});
