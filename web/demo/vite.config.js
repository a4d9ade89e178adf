import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Writes service-worker.js, with the name of every file of the site in it. */
const offline = {
  name: "offline",
  generateBundle(_, bundle) {
    const files = JSON.stringify([
      "./",
      "index.html",
      "NOTICES.txt",
      ...Object.keys(bundle).filter((name) => name !== "index.html"),
    ]);
    const source = readFileSync(join(import.meta.dirname, "service-worker.js"), "utf8")
      .replace('"@FILES@"', files)
      .replace("@CACHE@", `gobo-${createHash("sha256").update(files).digest("hex").slice(0, 16)}`);
    this.emitFile({ type: "asset", fileName: "service-worker.js", source });
  },
  enforce: "post",
};

export default { base: "./", plugins: [offline], build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 700 } };
