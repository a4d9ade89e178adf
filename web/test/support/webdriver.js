// Firefox and WebKitGTK, which Playwright cannot drive as distributions build them. Both need an X display.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync } from "node:fs";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

const browsers = {
  firefox: {
    driver: "geckodriver",
    capabilities: (allow) => ({
      browserName: "firefox",
      "moz:firefoxOptions": {
        binary: "/usr/lib/firefox-esr/firefox-esr",
        prefs: {
          "media.navigator.streams.fake": allow,
          "media.navigator.permission.disabled": true,
          "media.autoplay.default": 0,
          "network.manage-offline-status": false,
        },
      },
    }),
  },
  webkit: {
    driver: "WebKitWebDriver",
    capabilities: (allow) => ({
      browserName: "MiniBrowser",
      "webkitgtk:browserOptions": {
        binary: globSync("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[0],
        args: ["--automation", `--enable-mock-capture-devices=${allow}`, "--autoplay-policy=allow"],
      },
    }),
  },
};

export async function drive(name, { allow = true } = {}) {
  const port = await findFreePort("127.0.0.1");
  const server = spawn(browsers[name].driver, [`--port=${port}`], { stdio: "ignore" });
  const url = `http://127.0.0.1:${port}`;
  await waitForServer(url, 30_000);
  const driver = await new Builder().usingServer(url).withCapabilities(browsers[name].capabilities(allow)).build();
  await driver.manage().setTimeouts({ script: 120_000 });
  return {
    visit: (page) => driver.get(page),
    /** Calls `work(kit, argument)` in the page. It fails if the page has had an uncaught error. */
    async run(work, argument) {
      // As a module of the page, since a driver's own scripts have other classes than the page's.
      const module = `import * as kit from "/test/support/kit.js";
        let fault;
        onerror = (message) => (fault = message);
        Promise.resolve().then(() => (${work})(kit, ${JSON.stringify(argument)})).then(
          (value) => finish(JSON.stringify({ value, error: fault })),
          (error) => finish(JSON.stringify({ error: String(error) })));`;
      const script = `window.finish = arguments[1];
        document.head.append(Object.assign(document.createElement("script"), { type: "module", text: arguments[0] }));`;
      const { value, error } = JSON.parse(await driver.executeAsyncScript(script, module));
      if (error) throw new Error(error);
      return value;
    },
    async close() {
      await driver.quit();
      server.kill();
      await once(server, "exit");
    },
  };
}
