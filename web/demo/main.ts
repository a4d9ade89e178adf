import { Gobo } from "gobo";
import { ChainPanel } from "./chain-panel.js";
import { Editor } from "./editor.js";
import { Gallery } from "./gallery.js";
import { chainInLink, linkTo } from "./link.js";
import { attempt, byId, chooseFiles, complain, download, onClick, press, say } from "./page.js";
import { Player } from "./player.js";
import { Recorder } from "./recorder.js";

const canvas = byId("picture", HTMLCanvasElement);

function showPanel(panel: "chain" | "editor"): void {
  press(`show-${panel}`);
  for (const id of ["chain", "editor"]) byId(id, HTMLElement).hidden = id !== panel;
}

function followPointer(gobo: Gobo): void {
  canvas.onpointermove =
    canvas.onpointerdown =
    canvas.onpointerup =
      (event) => {
        // The picture is fitted into the middle of the element.
        const scale = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
        const along = (at: number, room: number, side: number) =>
          Math.max(0, Math.min(1, 0.5 + (at - room / 2) / (side * scale)));
        gobo.pointer = {
          x: along(event.offsetX, canvas.clientWidth, canvas.width),
          y: along(event.offsetY, canvas.clientHeight, canvas.height),
          pressed: event.buttons !== 0,
        };
      };
}

function showRate(gobo: Gobo): void {
  let frames = 0;
  let since = performance.now();
  gobo.onframe = () => {
    ++frames;
    const seconds = (performance.now() - since) / 1000;
    if (seconds < 1) return;
    const rate = Math.round(frames / seconds);
    byId("rate", HTMLElement).textContent = `${String(canvas.width)} × ${String(canvas.height)}, ${String(rate)} fps`;
    frames = 0;
    since = performance.now();
  };
}

function acceptDrops(open: (files: File[]) => Promise<void>): void {
  const { body } = document;
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    body.classList.add("dropping");
  };
  document.ondragleave = () => {
    body.classList.remove("dropping");
  };
  document.ondrop = (event) => {
    body.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void attempt(() => open(files));
  };
}

async function main(): Promise<void> {
  const gobo = await Gobo.create(canvas);
  gobo.onerror = complain;
  gobo.onwarning = say;
  const panel = new ChainPanel(gobo);
  const gallery = new Gallery(gobo, panel);
  const editor = new Editor(gobo, panel);
  const player = new Player(gobo);
  const recorder = new Recorder(gobo);
  panel.onchange = () => {
    gallery.mark();
  };

  /** A preset may come with the palettes, fonts and shaders that it names. */
  const importPreset = async (files: File[]) => {
    const preset = files.find((file) => /\.toml$/i.test(file.name)) ?? files[0];
    if (!preset) return;
    await panel.addFiles(files.filter((file) => file !== preset));
    // One byte more than the limit is enough to be refused.
    gobo.importPreset(await preset.slice(0, 2 ** 20 + 1).arrayBuffer(), preset.name);
    panel.show();
  };
  const open = async (files: File[]) => {
    const [file] = files;
    if (files.some(({ name }) => /\.toml$/i.test(name))) {
      await importPreset(files);
    } else if (file && /\.(fs|frag|glsl|isf)$/i.test(file.name)) {
      showPanel("editor");
      await editor.open(file);
    } else if (file) {
      await player.playFile(file);
    }
  };
  const followLink = () => {
    const chain = chainInLink(gobo);
    if (chain) panel.setChain(chain);
  };

  onClick("use-demo", () => player.playDemo());
  onClick("use-camera", () => player.playCamera());
  onClick("use-file", async () => open(await chooseFiles("video/*,image/*")));
  onClick("import", async () => importPreset(await chooseFiles("", true)));
  onClick("export", () => {
    download(new Blob([gobo.exportPreset()], { type: "application/toml" }), "gobo.toml");
  });
  onClick("snapshot", async () => {
    download(await gobo.snapshot(), "gobo.png");
  });
  onClick("record", () => {
    recorder.toggle();
  });
  onClick("link", async () => {
    history.replaceState(null, "", linkTo(gobo, panel.fileNames));
    say("The link is in the address bar");
    await navigator.clipboard.writeText(location.href);
    say("The link is copied");
  });
  for (const id of ["chain", "editor"] as const) {
    onClick(`show-${id}`, () => {
      showPanel(id);
    });
  }
  acceptDrops(open);
  followPointer(gobo);
  showRate(gobo);

  panel.setChain([{ name: "gameboy", params: { tile: 6, dither: true } }]);
  window.onhashchange = () => attempt(followLink);
  await attempt(followLink);
  await player.playDemo().catch(complain);
  await gallery.paint();
}

main().catch(complain);
