import AxeBuilder from "@axe-core/playwright";
import { estate } from "../../benches/estate.js";
import { type Unknot, expect, test } from "./unknot";

/** `network <- subnet <- machine`, with an implied edge, a count, a bystander and a module that is out of view. */
const CHAIN = `variable "size" { default = 3 }
resource "demo_network" "main" {}
resource "demo_subnet" "main" { network = demo_network.main.id }
locals { subnet = demo_subnet.main.id }
resource "demo_machine" "web" {
  count  = var.size
  subnet = local.subnet
  zone   = module.zones.first
}
resource "demo_rule" "ssh" {
  network = demo_network.main.id
  subnet  = demo_subnet.main.id
}
resource "demo_bucket" "logs" {}
module "zones" { source = "example/zones/demo" }
`;

const stage = (unknot: Unknot) => unknot.root.getByRole("application", { name: "Dependency graph" });
const nodes = (unknot: Unknot) => unknot.root.locator("[data-address]");
const inspector = (unknot: Unknot) => unknot.root.locator(".graph-inspector");
const camera = (unknot: Unknot) => unknot.root.locator(".graph-world").evaluate((world) => world.style.transform);
const box = (unknot: Unknot, address: string) => unknot.node(address).locator(".card").boundingBox();

/** How many plain edges are drawn. Each is one subpath. */
const edges = (unknot: Unknot) =>
  unknot.root
    .locator('.edges path[fill="none"]')
    .evaluateAll((paths) => paths.flatMap((path) => path.getAttribute("d").match(/M/g)).length);

async function start(unknot: Unknot, text = CHAIN, suffix = "") {
  await unknot.open(suffix);
  await unknot.paste(text);
}

/** A generated estate as one paste, each file under a comment with its path. */
const pasted = (size: number, shape: string) =>
  [...estate(size, shape).files].map(([path, text]) => (shape === "flat" ? text : `# ${path}\n${text}`)).join("\n");

async function search(unknot: Unknot, query: string) {
  await unknot.root.getByRole("combobox", { name: "Search the graph" }).fill(query);
  await unknot.page.keyboard.press("Enter");
}

async function ask(unknot: Unknot, from: string, question: string, to: string) {
  await unknot.node(from).click();
  await unknot.button(question).click();
  await unknot.node(to).click();
}

test.beforeEach(({ page }) => page.emulateMedia({ reducedMotion: "reduce" }));

test("a node shows its name, type and count, and what is out of view is dashed", async ({ unknot }) => {
  await start(unknot);
  await expect(unknot.node("demo_machine.web").locator("text")).toHaveText(["web", "demo_machine", "×3"]);
  await expect(unknot.node("module.zones").locator(".card")).toHaveAttribute("stroke-dasharray");
  await expect(unknot.node("demo_bucket.logs").locator(".card")).not.toHaveAttribute("stroke-dasharray");
});

test("the worked example shows its loop, and the loop selects its finding", async ({ unknot, page }) => {
  await unknot.open();
  const [written, hidden] = [page.locator('[data-link="written"]'), page.locator('[data-link="loop"]')];
  await expect(written).toHaveText("Terraform waits for");
  await expect(hidden).toHaveText("Azure needs");
  await expect(written.locator("path").first()).not.toHaveAttribute("stroke-dasharray");
  await expect(hidden.locator("path").first()).toHaveAttribute("stroke-dasharray");
  await expect(page.locator(".graph-legend")).toContainText("hidden need");
  await expect(unknot.node("azurerm_key_vault.payments").locator(".badge")).toBeVisible();
  await hidden.locator("text").click();
  await expect(hidden).toHaveClass(/involved/);
  await expect(unknot.node("azurerm_key_vault.payments")).toHaveClass(/selected/);
});

test("a reference cycle is marked with the line that makes each edge", async ({ unknot, page }) => {
  await start(unknot, 'resource "t" "a" { x = t.b.id }\nresource "t" "b" { x = t.a.id }\nresource "t" "c" { x = t.a.id }\n');
  await expect(page.locator("[data-link]")).toHaveText(["cycle, line 1", "cycle, line 2"]);
});

test("the apply order shows waves, and a race as an absent edge", async ({ unknot, page }) => {
  await start(
    unknot,
    `resource "azurerm_resource_group" "app" { name = "rg-app" }
resource "azurerm_virtual_network" "app" { resource_group_name = "rg-app" }
resource "azurerm_subnet" "app" { virtual_network_name = azurerm_virtual_network.app.name }`,
  );
  await expect(page.locator('[data-link="missing"]')).toHaveText("should wait for");
  await unknot.button("Apply order").click();
  await expect(page.locator("[data-wave]")).toHaveText(["Wave 1", "Wave 2"]);
  await expect(page.locator('[data-link="missing"]')).toHaveText("may start before");
});

test("toggles bring in implied edges, and variables and locals", async ({ unknot }) => {
  await start(unknot);
  expect(await edges(unknot)).toBe(4);
  await unknot.menu("Show", "Implied edges");
  await expect.poll(() => edges(unknot)).toBe(5);
  await unknot.menu("Show", "Variables, locals and outputs");
  await expect(unknot.node("local.subnet")).toBeVisible();
  await expect(unknot.node("var.size")).toBeVisible();
});

test("the edges of a hub are toned down until asked for, and the legend says so", async ({ unknot, page }) => {
  const spokes = [...Array(8).keys()].map((index) => `resource "t" "n${index}" { hub = t.hub.id }\n`);
  await start(unknot, `resource "t" "hub" {}\n${spokes.join("")}`);
  const line = page.locator('.edges path[fill="none"]');
  await expect(line).toHaveAttribute("stroke", /quiet/);
  await expect(page.locator(".graph-legend")).toContainText("edge of a hub");
  await unknot.menu("Show", "Edges of hubs");
  await expect(line).not.toHaveAttribute("stroke", /quiet/);
  await unknot.button("Legend").click();
  await expect(page.locator(".graph-legend")).toContainText("Other resource");
});

test("dragging pans, the wheel zooms about the pointer, and fit brings all back", async ({ unknot, page }) => {
  await start(unknot);
  const [home, before] = [await camera(unknot), await box(unknot, "demo_subnet.main")];
  await page.mouse.move(before.x + 20, before.y + 20);
  await page.mouse.down();
  await page.mouse.move(before.x + 80, before.y + 60, { steps: 4 });
  await page.mouse.up();
  const panned = await box(unknot, "demo_subnet.main");
  expect([panned.x - before.x, panned.y - before.y].map(Math.round)).toEqual([60, 40]);
  await expect(inspector(unknot)).toBeHidden();

  await page.mouse.move(panned.x, panned.y);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await box(unknot, "demo_subnet.main")).width).toBeGreaterThan(before.width * 1.2);
  expect(Math.abs((await box(unknot, "demo_subnet.main")).x - panned.x)).toBeLessThan(3);
  await unknot.button("Fit the graph").click();
  await expect.poll(() => camera(unknot)).toBe(home);
});

test("two fingers zoom", async ({ unknot, page }) => {
  await start(unknot);
  const { x, y, width } = await box(unknot, "demo_subnet.main");
  const client = await page.context().newCDPSession(page);
  const fingers = (apart: number) => [-apart, apart].map((offset, id) => ({ x: x + offset, y, id }));
  await client.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  await client.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
  await client.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await box(unknot, "demo_subnet.main")).width / width).toBeCloseTo(2, 1);
});

test("embedded, a plain wheel is left to the host page", async ({ unknot, page }) => {
  await page.setViewportSize({ width: 1200, height: 800 });
  await start(unknot, CHAIN, "?embed");
  const wheel = (ctrlKey: boolean) =>
    stage(unknot).evaluate(
      (stage, ctrlKey) => stage.dispatchEvent(new WheelEvent("wheel", { deltaY: -100, ctrlKey, cancelable: true })),
      ctrlKey,
    );
  const home = await camera(unknot);
  expect(await wheel(false)).toBe(true);
  expect(await camera(unknot)).toBe(home);
  expect(await wheel(true)).toBe(false);
  await expect.poll(() => camera(unknot)).not.toBe(home);
});

test("the keyboard moves, selects, focuses and asks", async ({ unknot, page }) => {
  await start(unknot);
  const home = await camera(unknot);
  for (const key of ["ArrowLeft", "+"]) {
    await stage(unknot).press(key);
    await expect.poll(() => camera(unknot)).not.toBe(home);
    await page.keyboard.press("0");
    await expect.poll(() => camera(unknot)).toBe(home);
  }
  await page.keyboard.press("n");
  const first = await page.locator(".node.selected").getAttribute("data-address");
  await page.keyboard.press("n");
  await expect(unknot.node(first)).not.toHaveClass(/selected/);
  await page.keyboard.press("p");
  await expect(unknot.node(first)).toHaveClass(/selected/);

  await page.keyboard.press("/");
  await expect(page.locator("#graph-search")).toBeFocused();
  await page.keyboard.type("machine");
  await page.keyboard.press("Enter");
  await expect(stage(unknot)).toBeFocused();
  await page.keyboard.press("f");
  await expect(nodes(unknot)).toHaveCount(4);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator("#graph-pick")).toBeFocused();
  await page.keyboard.type("network");
  await page.keyboard.press("Enter");
  await expect(inspector(unknot)).toContainText("because of");
  for (const key of ["Escape", "Escape", "Escape"]) await stage(unknot).press(key);
  await expect(nodes(unknot)).toHaveCount(6);
});

test("an edit never moves what the user is looking at", async ({ unknot, page }) => {
  await start(unknot);
  await unknot.node("demo_subnet.main").click();
  await unknot.button("Zoom in").click();
  const [view, before] = [await camera(unknot), await box(unknot, "demo_subnet.main")];
  await unknot.paste(CHAIN.replaceAll("logs", "a_far_longer_name_than_before").replace("3", "4"));
  await expect(unknot.node("demo_machine.web")).toContainText("×4");
  expect([await camera(unknot), await box(unknot, "demo_subnet.main")]).toEqual([view, before]);

  await unknot.paste(CHAIN.replace('"main" {}', '"main" { x = t.above.id }\nresource "t" "above" {}'));
  await expect(page.locator('[data-address="t.above"]')).toBeAttached();
  const after = await box(unknot, "demo_subnet.main");
  expect(Math.abs(after.x - before.x) + Math.abs(after.y - before.y) + Math.abs(after.width - before.width)).toBeLessThan(3);
});

test("focus keeps what a node waits for, what waits for it, or both", async ({ unknot }) => {
  await start(unknot);
  await unknot.node("demo_subnet.main").click();
  await unknot.button("Focus").click();
  await expect(nodes(unknot)).toHaveCount(4);
  await unknot.button("It waits for").click();
  await expect(nodes(unknot)).toHaveText([/demo_network/, /demo_subnet/]);
  await unknot.button("Waits for it").click();
  await expect(nodes(unknot)).toHaveText([/demo_subnet/, /demo_machine/, /demo_rule/]);
  await search(unknot, "bucket");
  await expect(nodes(unknot)).toHaveCount(6);
});

test("why answers with the chain of lines, each of which opens in the editor", async ({ unknot }) => {
  await start(unknot);
  await ask(unknot, "demo_machine.web", "Why does it wait for…", "demo_network.main");
  const steps = inspector(unknot).getByRole("listitem");
  await expect(steps).toHaveText([/main.tf:7subnet = local.subnet/, /main.tf:4locals/, /main.tf:3resource "demo_subnet"/]);
  await steps.first().getByRole("button").click();
  await expect(unknot.editor).toBeFocused();

  await unknot.button("Dismiss").click();
  await ask(unknot, "demo_bucket.logs", "Why does it wait for…", "demo_network.main");
  await expect(inspector(unknot)).toContainText("demo_bucket.logs does not wait for demo_network.main.");
});

test("make A wait for B writes the depends_on", async ({ unknot }) => {
  await start(unknot);
  await ask(unknot, "demo_bucket.logs", "Make it wait for…", "demo_network.main");
  await unknot.apply();
  expect(await unknot.text()).toMatch(/"logs" \{\s*depends_on = \[demo_network.main\]\s*\}/);
  expect(await edges(unknot)).toBe(5);
});

test("make A wait for B refuses a cycle, and shows it", async ({ unknot }) => {
  await start(unknot);
  await ask(unknot, "demo_network.main", "Make it wait for…", "demo_machine.web");
  await expect(inspector(unknot)).toContainText("cycle");
  await expect(inspector(unknot).getByRole("listitem")).toHaveCount(3);
  expect(await unknot.text()).toBe(CHAIN);
});

test("a locked page offers no edit", async ({ unknot }) => {
  await unknot.open("?readonly");
  await unknot.node("azurerm_resource_group.prod").click();
  await expect(unknot.button("Why does it wait for…")).toBeVisible();
  await expect(unknot.button("Make it wait for…")).toBeHidden();
});

test("a large project opens closed, and modules open by click, search and finding", async ({ unknot, page }) => {
  await start(unknot, pasted(300, "modular"));
  const open = page.locator("[data-module]");
  await expect(open).toHaveCount(0);
  await expect(page.locator('[data-address^="module."] .badge').first()).toBeVisible();

  const address = await page.locator('[data-address^="module."]').first().getAttribute("data-address");
  await unknot.node(address).dblclick();
  await expect(open).toHaveAttribute("data-module", address);
  await open.locator("[data-toggle]").click();
  await expect(open).toHaveCount(0);

  await search(unknot, `${address}. private_endpoint`);
  await expect(page.locator(".node.selected")).toHaveAttribute("data-address", /azurerm_private_endpoint/);
  await expect(page.locator(".node.selected")).toBeInViewport();
  await unknot.menu("Show", "Close all modules");
  await expect(open).toHaveCount(0);

  await unknot.findings().last().getByRole("button").first().click();
  await expect(page.locator(".mark.involved").first()).toBeInViewport();
});

test("a large graph draws only what is near the screen, and has a minimap", async ({ unknot, page }) => {
  await start(unknot, pasted(1500, "flat"));
  await expect(page.locator(".distant .landmark").first()).toBeVisible();
  await expect(page.locator(".distant .badge").first()).toBeVisible();
  const minimap = page.locator(".graph-minimap");
  await expect(minimap).toBeHidden();
  await search(unknot, "private_endpoint");
  await expect(page.locator(".node.selected .card")).toBeInViewport();
  expect(await nodes(unknot).count()).toBeLessThan(100);
  await minimap.click({ position: { x: 80, y: 70 } });
  await expect(page.locator(".node.selected")).toHaveCount(0);
  await expect(nodes(unknot).first()).toBeAttached();
});

test("a short zoom glides, and one from far away cuts straight there", async ({ unknot, page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await start(unknot, pasted(500, "flat"));
  const world = unknot.root.locator(".graph-world");
  await search(unknot, "azurerm_subnet.svc2");
  await expect(unknot.node("azurerm_subnet.svc2").locator("text").first()).toBeInViewport();
  await expect(world).toHaveCSS("transition-property", "none");
  await stage(unknot).press("+");
  await expect(world).toHaveCSS("transition-property", "transform");
});

test("the graph is saved as SVG, PNG, Mermaid and DOT", async ({ unknot }) => {
  await start(unknot);
  const save = async (format: string) => (await unknot.download(() => unknot.menu("Save graph", format))).bytes;
  const svg = String(await save("SVG"));
  expect(svg).toContain('data-address="demo_machine.web"');
  const png = await save("PNG");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(2 * Number(/ width="(\d+)"/.exec(svg)[1]));
  expect(String(await save("Mermaid"))).toMatch(/^flowchart BT\n[^]*web ×3/);
  expect(String(await save("DOT"))).toMatch(/^digraph[^]*web ×3/);
});

test("the outline tells the graph as text", async ({ unknot, page }) => {
  await unknot.open();
  await unknot.button("Outline").click();
  const outline = page.getByRole("region", { name: "Outline of the graph" });
  await expect(outline.getByRole("listitem").filter({ hasText: /^azurerm_key_vault/ })).toContainText(
    "In 1 finding. Waits for azurerm_resource_group.prod. Azure needs it to wait, in a loop, for azurerm_private_endpoint.payments.",
  );
  await unknot.button("azurerm_resource_group.prod").click();
  await expect(inspector(unknot)).toContainText("azurerm_resource_group.prod");
});

test("markup in a name stays text", async ({ unknot, page }) => {
  await start(unknot, 'resource "t" "<i>&amp;\u202e" {}\n');
  await expect(nodes(unknot).locator("text").first()).toHaveText("<i>&amp;\ufffd");
  await nodes(unknot).click();
  await expect(inspector(unknot)).toContainText("t.<i>&amp;\ufffd");
  await expect(page.locator(".graph i")).toHaveCount(0);
});

for (const theme of ["light", "dark"]) {
  test(`the pane's panels have no serious accessibility fault in the ${theme} theme`, async ({ unknot, page }) => {
    const audit = async () => {
      const { violations } = await new AxeBuilder({ page }).include(".graph").analyze();
      expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
    };
    await start(unknot, CHAIN, `?theme=${theme}`);
    await ask(unknot, "demo_machine.web", "Why does it wait for…", "demo_network.main");
    await page.locator("#graph-search").fill("demo");
    await audit();
    await page.locator("#graph-search").fill("nothing");
    await audit();
    await unknot.button("Outline").click();
    await unknot.button("Show").click();
    await audit();
  });
}
