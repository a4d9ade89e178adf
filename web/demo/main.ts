import { Gobo } from "gobo";
import { ChainPanel } from "./chain-panel.js";
import { acceptDrops } from "./drops.js";
import { Editor } from "./editor.js";
import { Exports } from "./exports.js";
import { Gallery } from "./gallery.js";
import { Library } from "./library.js";
import { Opener } from "./opener.js";
import { byId, chooseFiles, complain, onClick, say, showPanel } from "./page.js";
import { offerPerformance } from "./performance.js";
import { Player } from "./player.js";
import { Recorder } from "./recorder.js";
import { Sound } from "./sound.js";
import { WorkKeeper } from "./work.js";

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

async function main(): Promise<void> {
  const gobo = await Gobo.create(canvas).catch((error: unknown) => {
    for (const button of document.querySelectorAll("button")) button.disabled = true;
    throw error;
  });
  gobo.onwarning = say;
  const library = new Library(gobo);
  const panel = new ChainPanel(gobo, library);
  const gallery = new Gallery(gobo, panel);
  const editor = new Editor(gobo, panel);
  const recorder = new Recorder(gobo);
  const player = new Player(gobo, recorder, new Sound(gobo));
  const opener = new Opener(gobo, library, panel, editor, player);
  const work = new WorkKeeper(gobo, library, panel, editor);
  new Exports(gobo, work, player, recorder).offer();
  panel.onchange = editor.onchange = (isTweak) => {
    gallery.mark();
    editor.showState();
    work.note(isTweak);
  };

  onClick("use-demo", () => player.playDemo());
  onClick("use-camera", () => player.playCamera());
  onClick("use-file", async () => opener.open(await chooseFiles("video/*,image/*")));
  onClick("import", async () => opener.importPreset(await chooseFiles("", true)));
  onClick("link", async () => {
    work.link();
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
  acceptDrops(document.documentElement, (files) => opener.open(files));
  followPointer(gobo);
  offerPerformance(gobo, panel);
  // It is refused on a page that is not secure, which then needs the network.
  if ("serviceWorker" in navigator) navigator.serviceWorker.register("service-worker.js").catch(() => undefined);

  // A page shrinks the picture, which turns the grid of a plain gameboy into moire.
  gallery.pickPreset("handheld");
  await work.start();
  await player.playDemo().catch(complain);
  await gallery.paint();
}

main().catch(complain);
