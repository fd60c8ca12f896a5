"use strict";
// One view for all methods: the zoom, and the crop's top left corner as a share of the frame.
const view = { zoom: 1, x: 0, y: 0 };
const slider = document.getElementById("zoom");
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function show() {
  view.x = clamp(view.x, 1 - view.zoom, 0);
  view.y = clamp(view.y, 1 - view.zoom, 0);
  slider.value = view.zoom;
  document.body.style.setProperty("--view", `translate(${100 * view.x}%, ${100 * view.y}%) scale(${view.zoom})`);
  document.body.classList.toggle("zoomed", view.zoom > 1);
  document.body.classList.toggle("magnified", view.zoom >= 3);
}

// The point (x, y) of the frame stays where it is.
function zoomTo(zoom, x = 0.5, y = 0.5) {
  const factor = clamp(zoom, 1, slider.max) / view.zoom;
  view.x = x + (view.x - x) * factor;
  view.y = y + (view.y - y) * factor;
  view.zoom *= factor;
  show();
}

for (const frame of document.querySelectorAll(".view")) {
  const pointed = (event) => {
    const box = frame.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  };
  frame.addEventListener("dblclick", (event) => zoomTo(view.zoom > 7.9 ? 1 : 2 * view.zoom, ...pointed(event)));
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // a pinch comes as Ctrl and the wheel; the wheel alone scrolls the page
    event.preventDefault();
    zoomTo(view.zoom * Math.exp(-clamp(event.deltaY, -30, 30) / 100), ...pointed(event));
  });
  frame.addEventListener("pointerdown", (event) => frame.setPointerCapture(event.pointerId));
  frame.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    view.x += event.movementX / frame.clientWidth;
    view.y += event.movementY / frame.clientHeight;
    show();
  });
}

// Texts follow the one that the reader is scrolling.
for (const text of document.querySelectorAll(".text")) {
  text.addEventListener("scroll", () => {
    if (!text.matches(":hover, :focus")) return;
    const share = text.scrollTop / Math.max(1, text.scrollHeight - text.clientHeight);
    for (const other of text.closest(".cards").querySelectorAll(".text")) {
      if (other !== text) other.scrollTop = share * (other.scrollHeight - other.clientHeight);
    }
  });
}

slider.addEventListener("input", () => zoomTo(Number(slider.value)));
document.getElementById("page").addEventListener("change", (event) => {
  document.querySelectorAll(".page").forEach((page, index) => (page.hidden = index !== event.target.selectedIndex));
  zoomTo(1);
});
show();
