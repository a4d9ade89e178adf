import type { Gobo } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { attempt, byId, onClick } from "./page.js";

/** The microphone, MIDI and the tempo, for parameters to follow. */
export function offerPerformance(gobo: Gobo, panel: ChainPanel): void {
  const { controls } = gobo;
  const offerSwitch = (id: string, turn: (on: boolean) => Promise<void>) => {
    onClick(id, async () => {
      const button = byId(id, HTMLButtonElement);
      const on = button.ariaPressed !== "true";
      await turn(on);
      button.ariaPressed = String(on);
    });
  };
  offerSwitch("mic", (on) => controls.listen(on ? "mic" : null));
  offerSwitch("midi", (on) => controls.connectMidi(on ? "" : null));

  const tap = byId("tap", HTMLButtonElement);
  tap.onclick = () => {
    controls.tap();
    tap.textContent = `Tap: ${controls.bpm.toFixed(0)} BPM`;
  };
  const { onprogram } = controls;
  controls.onprogram = (program) =>
    void attempt(() => {
      onprogram?.(program);
      panel.show();
    });
}
