import type { Gobo } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { attempt, byId, onClick } from "./page.js";

const tempoKey = "gobo.bpm";

/** MIDI and the tempo, for parameters to follow. */
export function offerPerformance(gobo: Gobo, panel: ChainPanel): void {
  const { controls } = gobo;
  onClick("midi", async () => {
    const button = byId("midi", HTMLButtonElement);
    const on = button.ariaPressed !== "true";
    await controls.connectMidi(on ? "" : null);
    button.ariaPressed = String(on);
  });

  const tap = byId("tap", HTMLButtonElement);
  const showTempo = () => (tap.textContent = `Tap: ${controls.bpm.toFixed(0)} BPM`);
  void attempt(() => {
    controls.bpm = Number(localStorage.getItem(tempoKey) ?? controls.bpm);
    showTempo();
  });
  onClick("tap", () => {
    controls.tap();
    showTempo();
    localStorage.setItem(tempoKey, String(controls.bpm));
  });
  const { onprogram } = controls;
  controls.onprogram = (program) =>
    void attempt(() => {
      onprogram?.(program);
      panel.show();
    });
}
