import { Gobo } from "gobo";
import { ChainPanel } from "./chain-panel.js";
import { Editor, shaderName } from "./editor.js";
import { Gallery } from "./gallery.js";
import { chainInLink, linkTo } from "./link.js";
import { Opener } from "./opener.js";
import { attempt, byId, chooseFiles, complain, download, onClick, say, showPanel } from "./page.js";
import { offerPerformance } from "./performance.js";
import { Player } from "./player.js";
import { Recorder } from "./recorder.js";

const canvas = byId("picture", HTMLCanvasElement);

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
  const gobo = await Gobo.create(canvas).catch((error: unknown) => {
    for (const button of document.querySelectorAll("button")) button.disabled = true;
    throw error;
  });
  gobo.onerror = complain;
  gobo.onwarning = say;
  const panel = new ChainPanel(gobo);
  const gallery = new Gallery(gobo, panel);
  const editor = new Editor(gobo, panel);
  const recorder = new Recorder(gobo);
  const player = new Player(gobo, recorder);
  const opener = new Opener(gobo, panel, editor, player);
  /** The chain that the address stands for. */
  let linked = "";
  panel.onchange = () => {
    gallery.mark();
    if (linked === "" || linked === JSON.stringify(gobo.chain)) return;
    linked = "";
    history.replaceState(null, "", location.pathname + location.search);
  };

  const followLink = () => {
    const chain = chainInLink(gobo);
    if (!chain) return;
    linked = "";
    panel.setChain(chain);
    linked = JSON.stringify(gobo.chain);
  };

  onClick("use-demo", () => player.playDemo());
  onClick("use-camera", () => player.playCamera());
  onClick("use-file", async () => opener.open(await chooseFiles("video/*,image/*")));
  onClick("import", async () => opener.importPreset(await chooseFiles("", true)));
  onClick("export", () => {
    download(new Blob([gobo.exportPreset()], { type: "application/toml" }), "gobo.toml");
    if (!gobo.chain.some(({ name }) => name === shaderName)) return;
    editor.saveRunning();
    say(`Keep ${shaderName} beside the preset, which names it`);
  });
  onClick("snapshot", async () => {
    download(await gobo.snapshot(), "gobo.png");
  });
  onClick("record", () => {
    recorder.toggle();
  });
  onClick("link", async () => {
    history.replaceState(null, "", linkTo(gobo, panel.fileNames));
    linked = JSON.stringify(gobo.chain);
    try {
      await navigator.clipboard.writeText(location.href);
      say("The link is copied");
    } catch {
      say("The link is in the address bar; copy it from there");
    }
  });
  for (const id of ["chain", "editor"] as const) {
    onClick(`show-${id}`, () => {
      showPanel(id);
    });
  }
  onClick("skip", () => {
    byId("show-chain", HTMLElement).focus();
  });
  byId("message", HTMLElement).onclick = () => {
    say("");
  };
  document.onkeydown = ({ key }) => {
    if (key === "Escape") say("");
  };
  acceptDrops((files) => opener.open(files));
  followPointer(gobo);
  offerPerformance(gobo, panel);
  showRate(gobo);

  // A page shrinks the picture, which turns the grid of a plain gameboy into moire.
  gobo.loadPreset("handheld");
  panel.setChain(gobo.chain);
  window.onhashchange = () => attempt(followLink);
  await attempt(followLink);
  await player.playDemo().catch(complain);
  await gallery.paint();
}

main().catch(complain);
