import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { launch, serve, visit } from "./browser.js";
import { folder, makeCamera, root } from "./native.js";
import { drive } from "./webdriver.js";

/** chromium, firefox or webkit. */
export const browserName = process.env.GOBO_BROWSER ?? "chromium";

/** The options of a test that needs Playwright, or something else that only Chromium has. */
export const chromiumOnly = (reason) => ({ skip: browserName !== "chromium" && reason });

function useWebDriver(options) {
  const rig = { run: (work, argument) => rig.driver.run(work, argument) };
  before(async () => {
    makeCamera();
    rig.server = await serve(folder, join(root, "web"));
    rig.driver = await drive(browserName, options);
  });
  beforeEach(() => rig.driver.visit(`${rig.server.url}test/support/page.html`));
  after(async () => {
    await rig.driver.close();
    rig.server.close();
  });
  return rig;
}

/**
 * Gives each test of a file a fresh page that has the package and the helpers of kit.js, and can fetch what is in
 * native.js's folder. A test fails if its page throws or misuses WebGL.
 */
export function useRig(options = {}) {
  if (browserName !== "chromium") return useWebDriver(options);
  const rig = {
    /** Calls `work(kit, argument)` in the page. */
    run: async (work, argument) => {
      const handle = await rig.page.evaluateHandle("import('/test/support/kit.js')");
      return handle.evaluate(work, argument);
    },
  };
  before(async () => {
    rig.server = await serve(folder, join(root, "web"));
    rig.browser = await launch({ camera: makeCamera(), ...options });
  });
  beforeEach(async () => {
    rig.page = await visit(rig.browser, `${rig.server.url}test/support/page.html`);
  });
  afterEach(async () => {
    await rig.page.close();
    assert.deepEqual(rig.page.faults, []);
  });
  after(async () => {
    await rig.browser.close();
    rig.server.close();
  });
  return rig;
}
