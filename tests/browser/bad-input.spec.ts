// The limits hold in wasm too, whose stack and memory are smaller than a process's. tests/reading has more cases.

import { executablePath } from "./chromium.js";
import { expect, test } from "./unknot";

// A worker that needs more than 512 MiB dies.
test.use({ launchOptions: { executablePath, args: ["--js-flags=--wasm-max-mem-pages=8192"] } });

/** A text `count` times, with its number for `@` and the next number for `^`. */
const many = (count: number, text: string) =>
  Array.from({ length: count }, (_, at) => text.replaceAll("@", `${at}`).replaceAll("^", `${at + 1}`)).join("");
const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}1${close.repeat(depth)}`;
const using = (value: string, locals = "") =>
  `locals {\n${locals}}\nresource "azurerm_key_vault" "it" {\n  count = length(${value})\n  name = ${value}\n}\n`;

const CLEAN = "No findings in 1 resource";

const CASES: Record<string, [() => string, string]> = {
  "deep nesting": [() => using(nested("[", "]", 100_000)), "64 levels"],
  "nesting at the limit, at the end of a chain": [
    () => using("local.a0", `${many(300, `a@ = ${nested("[try(", ")]", 30).replace("1", "local.a^")}\n`)}a300 = 1\n`),
    CLEAN,
  ],
  "a chain of 50,000 locals": [
    () => using("local.a0", `${many(50_000, "a@ = lower(local.a^)\n")}a50000 = "x"\n`),
    CLEAN,
  ],
  "a chain of 50,000 resources": [
    () => `${many(49_999, "resource a_b r@ { v = a_b.r^.v }\n")}resource a_b r49999 {}`,
    "No findings in 50000 resources",
  ],
  "a string that doubles": [
    () => using("local.a90", `${many(90, 'a^ = "${local.a@}${local.a@}"\n')}a0 = "x"\n`),
    CLEAN,
  ],
  "a huge count": [() => "resource azurerm_key_vault a { count = 1e9 }", CLEAN],
  "a huge range and product": [() => using(`[range(1e9), setproduct(${"range(1000), ".repeat(9)})]`), CLEAN],
  "a module that calls itself": [
    () =>
      '# main.tf\nmodule m { source = "./m" }\n# m/main.tf\nmodule n { source = "../n" }\n# n/main.tf\nmodule m { source = "../m" }',
    "already inside",
  ],
  "modules that fan out": [
    () => many(30, '# m@/main.tf\nmodule a { source = "../m^" }\nmodule b { source = "../m^" }\n'),
    "50,000 blocks",
  ],
  "an object with 50,000 keys": [() => using(`{${many(50_000, "k@ = @, ")}}`), CLEAN],
  "a line of 10 MB": [() => `resource t a { v = "${"x".repeat(10_000_000)}" }`, CLEAN],
  "more than 20 MB": [() => "# filler\n".repeat(2_300_000), "20 MB"],
};

for (const [name, [make, outcome]] of Object.entries(CASES)) {
  test(`${name} gets an answer, and the text stays and can be edited`, async ({ unknot, page }) => {
    const text = make();
    await unknot.open();
    await unknot.paste(text);
    await expect(page.locator(".findings .outcome")).toContainText(outcome);
    await page.keyboard.press("Space");
    await unknot.settled();
    await expect(page.locator(".findings .outcome")).toContainText(outcome);
    await expect(page.getByText("was restarted")).toHaveCount(0);
    expect((await unknot.text()) === `${text} `).toBe(true);
  });
}
