// Works the report by keyboard in Chromium, and prints what a reader would see.
const { chromium } = require("playwright-core");
const [executablePath, url] = process.argv.slice(2);
const quiet = ["background-networking", "component-update", "sync", "quic"];

(async () => {
  const browser = await chromium.launch({ executablePath, args: quiet.map((name) => `--disable-${name}`) });
  const page = await browser.newPage({ offline: true });
  const seen = { requests: [], errors: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => seen.errors.push(message.text()));
  page.on("pageerror", (error) => seen.errors.push(String(error)));
  const shown = (id) => page.locator(`#${id} .item:visible summary b`).allTextContents();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.goto(url);
  seen.images = await page.locator("img").count();
  await page.selectOption("#access", "yes");
  seen.restricted = await shown("entry-points");
  await page.keyboard.press("/");
  await page.keyboard.type("setowner");
  seen.searched = await shown("entry-points");
  await page.locator("#entry-points .item:visible summary").focus();
  await page.keyboard.press("Enter");
  seen.opened = await page.locator("#entry-points details[open]").innerText();
  seen.light = await background();
  await page.selectOption("#theme", "dark");
  seen.dark = await background();
  console.log(JSON.stringify(seen));
  await browser.close();
})();
