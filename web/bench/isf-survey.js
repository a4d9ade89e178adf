// node bench/isf-survey.js FOLDER: says which of a folder's ISF shaders the browser refuses, and why.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { launch, serve, visit } from "../test/support/browser.js";
import { root } from "../test/support/native.js";

const folder = process.argv[2];
const files = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [entry.name] : []));
const server = await serve(folder, join(root, "web"));
const browser = await launch();
const page = await visit(browser, `${server.url}test/support/page.html`);
const shaders = files.filter((name) => name.endsWith(".fs"));
const refusals = await page.evaluate(
  async ({ files, shaders }) => {
    const kit = await import("/test/support/kit.js");
    const gobo = await kit.create();
    await kit.addFiles(gobo, files);
    return shaders.flatMap((name) => {
      try {
        gobo.setChain([{ name }]);
        return [];
      } catch (error) {
        return [error.message];
      }
    });
  },
  { files, shaders },
);
console.log([...refusals, `${shaders.length - refusals.length} of ${shaders.length} load`].join("\n"));
await browser.close();
server.close();
