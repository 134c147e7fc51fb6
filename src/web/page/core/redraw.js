// Whatever changes the state asks for the page to be drawn again. Changes that come together are drawn once.

let draw = () => {};
let isDue = false;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  redraw();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}
