import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { launch, serve, visit } from "./browser.js";
import { folder, makeCamera, root } from "./native.js";

/**
 * Gives each test of a file a fresh page that has the package and the helpers of kit.js, and can fetch what is in
 * native.js's folder. A test fails if its page throws or misuses WebGL.
 */
export function useRig(options = {}) {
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
