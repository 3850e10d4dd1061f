import assert from "node:assert/strict";
import fs from "node:fs";
import test, { after, afterEach } from "node:test";
import { openShop } from "./shop.js";

const shop = await openShop();
after(() => shop.close());
const { origin } = new URL(shop.address);
const context = await shop.browser.newContext({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
context.setDefaultTimeout(20_000);
const page = await context.newPage();
const { keyboard } = page;

/** @type {string[]} */
const faults = [];
page.on("pageerror", (error) => faults.push(String(error.stack)));
page.on("console", (message) => !message.text().startsWith("Failed to load resource") && faults.push(message.text()));
page.on("request", (request) => !request.url().replace(/^blob:/, "").startsWith(`${origin}/`) && faults.push(`asked for ${request.url()}`));
afterEach(() => assert.deepEqual(faults.splice(0), []));
await page.goto(shop.address);

/** @type {(title: string) => Promise<void>} */
const shows = (title) => page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
/** @type {(title: string) => import("playwright-core").Locator} */
const card = (title) => page.getByRole("region", { name: title, exact: true });
/** @type {(title: string, text: string) => import("playwright-core").Locator} */
const row = (title, text) => card(title).locator(".row", { hasText: text }).first();
/** @type {(label: string) => import("playwright-core").Locator} */
const box = (label) => page.locator("figure").getByRole("link", { name: label, exact: true });
/** @type {(text: string) => Promise<void>} */
const marks = (text) => page.locator(".line.current", { hasText: text }).waitFor();

/**
 * @param {string} hash
 * @param {string} title
 */
async function visit(hash, title) {
  await page.goto(`${origin}/#/${hash}`);
  await shows(title);
  await page.locator('main[aria-busy="false"]:not(:has(.waiting))').waitFor();
}

test("the page needs the token once, and then keeps it out of its address", async () => {
  await shows("shop");
  assert.equal(page.url(), `${origin}/`);
  await page.reload();
  await shows("shop");
  const stranger = await shop.browser.newPage();
  assert.equal((await stranger.goto(origin))?.status(), 401);
  await stranger.close();
});

test("the map opens into modules, and those into declarations", async () => {
  await box("core/").click();
  await shows("core/");
  await row("Contents", "orders.py").click();
  await row("Declarations", "place_order").click();
  await shows("place_order");
  for (const title of ["orders.py", "core/", "shop"]) {
    await keyboard.press("u");
    await shows(title);
  }
});

test("find a function, walk to its caller, and come back, all by keyboard", async () => {
  await visit("", "shop");
  await keyboard.type("/Store.sav");
  await keyboard.press("Enter");
  await shows("Store.save");
  await row("Callers", "place_order").waitFor();
  await keyboard.press("j");
  await keyboard.press("Enter");
  await shows("place_order");
  await marks('store.save("if")');

  await page.goBack();
  await shows("Store.save");
  assert.match(await page.locator(":focus").innerText(), /place_order/);
  await page.goBack();
  await shows("Search: Store.sav");
  assert.equal(await page.getByRole("searchbox").inputValue(), "Store.sav");
  await page.goBack();
  await shows("shop");
  await page.goForward();
  await shows("Search: Store.sav");
});

test("one box finds routes, words and places", async () => {
  for (const [query, list, text, title] of [
    ["GET /reports/daily", "Routes", "/reports/<kind>", "report"], ["charging customers", "Words", "place_order", "place_order"],
    ["receipt", "Words", "refunds.md", "refunds.md"], ["db/store.py:4", "File", "db/store.py:4", "store.py"],
  ]) {
    await page.getByRole("searchbox").fill(query);
    await shows(`Search: ${query}`);
    await row(list, text).click();
    await shows(title);
  }
  await marks("def save");
});

test("names in source and boxes in the picture lead on", async () => {
  await visit("node?name=place_order", "place_order");
  assert.match(await card("Callees").innerText(), /Store\.save/);
  await card("Source").getByRole("link", { name: "save" }).click();
  await shows("Store.save");
  await card("Source").getByRole("link", { name: "total" }).click();
  await shows("Store.total");
  await row("Uses", "write").waitFor();
  await box("place_order").click();
  await shows("place_order");
  await box("create_order").click();
  await shows("create_order");
});

test("follow a flow step by step", async () => {
  await visit("", "shop");
  await keyboard.press("3");
  await row("Flows", "os.system(command)").click();
  await marks('request.args["name"]');
  await page.getByRole("link", { name: "Next" }).click();
  await marks("export_report(name)");
  await keyboard.press("n");
  await marks('"report " + name');
  await keyboard.press("ArrowRight");
  await marks("os.system(command)");
  await page.reload();
  await card("Step 4 of 4").waitFor();
  await keyboard.press("p");
  await marks('"report " + name');
  await page.goBack();
  await marks("os.system(command)");
});

test("a costly question is stopped when its view is left", async () => {
  await page.route("**/api/change_impact", (route) => (route.request().postData()?.includes("slow") ? undefined : route.continue()));
  await Promise.all([page.waitForRequest((request) => request.postData()?.includes("slow") ?? false), page.goto(`${origin}/#/change?base=slow`)]);
  await page.getByText("Working…").waitFor();
  await Promise.all([page.waitForEvent("requestfailed", (request) => request.url().endsWith("change_impact")), keyboard.press("1")]);
  await page.unrouteAll();
});

test("a picture is copied as Mermaid, and saved", async () => {
  await visit("node?name=place_order", "place_order");
  await page.getByRole("button", { name: "Copy Mermaid" }).click();
  await page.getByText("Copied as Mermaid").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^flowchart LR[^]*n0\["place_order"\][^]*n1\["create_order[^]*n1 --> n0/);
  for (const [format, content] of Object.entries({ SVG: /^<svg xmlns[^]*fill="rgb[^]*create_order[^]*Calls around place_order/, PNG: /^.PNG/ })) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: `Save ${format}` }).click()]);
    assert.equal(file.suggestedFilename(), `Calls-around-place_order.${format.toLowerCase()}`);
    assert.match(fs.readFileSync(await file.path(), "latin1"), content);
  }
});

test("markup in names, source, notes and addresses stays text", async () => {
  const image = "<img src=x onerror=window.hacked=1>";
  await visit("findings", "Findings");
  shop.call("annotate_node", "name=odd", "kind=finding", `description=${image}`, "source=<b>me</b>");
  await row("Declarations with findings", `${image} — <b>me</b>`).click();
  await row("Notes", image).waitFor();
  for (const [hash, title, text] of [
    ["node?name=odd", "odd", '"<script>window.hacked=1</script>"'], ["node?name=odd", "odd", "# </code><img"], ["routes", "Routes", `/${image}`],
    ["folder?path=core", "core/", `${image}.py`], ["node?name=marked_up", "marked_up", `core/${image}.py`], ["findings", "Findings", image],
    [`search?q=${encodeURIComponent(image)}`, `Search: ${image}`, image], ["node?name=<b>gone</b>", "Nothing to show", "<b>gone</b>"],
    ["file?path=docs/refunds.md", "refunds.md", "<b>receipt</b>"],
  ]) {
    await visit(hash, title);
    assert((await page.locator("main").textContent())?.includes(text), `${hash} lacks ${text}`);
    assert.equal(await page.locator("main :is(img, script, b)").count(), 0);
  }
  assert.equal(await page.evaluate(() => "hacked" in window), false);
});

test("it follows the system's dark mode, and fits a narrow window", async () => {
  const background = () => page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)));
  assert(await background() > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert(await background() < 50);
  await page.setViewportSize({ width: 360, height: 700 });
  for (const [hash, title] of [["", "shop"], ["node?name=odd", "odd"], ["routes", "Routes"], ["flows", "Flows"]]) {
    await visit(hash, title);
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${hash} is too wide`);
  }
  await page.setViewportSize({ width: 1280, height: 800 });
});

test("an edit appears by itself, and is the present change until it is committed", async () => {
  await visit("node?name=Store.save", "Store.save");
  await row("Callers", "place_order").focus();
  shop.edit("db/store.py", "def save(self, item):", "def save(self, item, when):");
  shop.edit("core/reports.py", "import os\n", "import os\nfrom db.store import Store\n\ndef archive():\n    Store().save(1, 2)\n");
  await row("Callers", "archive").waitFor();
  await card("Source").getByText("when").waitFor();
  assert.match(await page.locator(":focus").innerText(), /place_order/);

  await keyboard.press("5");
  await row("Broken", "needs an argument for when").waitFor();
  await row("Changed", "archive").waitFor();
  await row("Tests to run first", "test_orders.py").waitFor();
  await box("POST /orders").waitFor();
  shop.git("commit", "-am", "when");
  await card("No change").waitFor();
});

test("the page says when its server has gone", async () => {
  await shop.stop();
  await page.getByRole("alert").getByText("trailmark view has stopped").waitFor();
});
