// Lets `sheet` be dragged and zoomed inside `stage`. A press that does not drag calls `onTap`.
// Returns the function that zooms by a factor.
export function zoomable(stage, sheet, onTap) {
  let x = 0, y = 0, scale = 1, press = null, resting;

  function place() {
    const within = (shift, size) => Math.max(-size, Math.min(size, shift));
    x = within(x, ((scale - 1) * stage.clientWidth) / 2);
    y = within(y, ((scale - 1) * stage.clientHeight) / 2);
    sheet.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    stage.classList.toggle("zoomed", scale > 1);
    // While it moves the browser shifts a bitmap, and it paints the lines again at rest.
    sheet.classList.add("moving");
    clearTimeout(resting);
    resting = setTimeout(() => sheet.classList.remove("moving"), 250);
  }

  function zoom(factor, atX = 0, atY = 0) {
    const next = Math.max(1, Math.min(12, scale * factor));
    [x, y, scale] = [atX + ((x - atX) * next) / scale, atY + ((y - atY) * next) / scale, next];
    place();
  }

  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = stage.getBoundingClientRect();
    const factor = Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100);
    zoom(factor, event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2);
  }, { passive: false });
  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    press = { x, y, clientX: event.clientX, clientY: event.clientY, dragged: false };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    if (!press) return;
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (!(press.dragged ||= Math.hypot(dx, dy) > 5)) return;
    [x, y] = [press.x + dx, press.y + dy];
    place();
  });
  stage.addEventListener("pointerup", (event) => press && !press.dragged && onTap(event));
  stage.addEventListener("lostpointercapture", () => (press = null));
  return zoom;
}
