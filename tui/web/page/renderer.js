// Computes the cell size and paints the grid on the canvas.

import { getElement, setTextIfChanged } from "./common.js";
import { getGlyphRectangles } from "./shapes.js";

/** @import {Cell, Grid} from "./grid.js" */

/** The smallest sizes, as [columns, rows], that the app has layouts for. */
const MIN_LAYOUT_SIZES = [
  [40, 18],
  [80, 16],
];
const DEFAULT_CELL_WIDTH = 12; // in CSS pixels
const MAX_COLUMNS = 160;
const MAX_ROWS = 100;
const FONT_FAMILY = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';

const viewport = getElement("#viewport", HTMLElement);
const canvas = getElement("canvas", HTMLCanvasElement);
const screenTextElement = getElement("#screen", HTMLElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

let cellWidth = 1; // in device pixels; the cell's height is twice this
let isPaintScheduled = false;

/**
 * Resizes the canvas and `grid` to fill the viewport with cells of whole device pixels.
 * Returns the new numbers of columns and rows.
 * @param {Grid} grid
 */
export function resizeToViewport(grid) {
  const [availableWidth, availableHeight] = [viewport.clientWidth, viewport.clientHeight].map(
    (cssPixels) => cssPixels * devicePixelRatio,
  );
  const maxCellWidth = Math.max(
    ...MIN_LAYOUT_SIZES.map(([x, y]) => Math.min(availableWidth / x, availableHeight / y / 2)),
  );
  const targetCellWidth = Math.max(
    DEFAULT_CELL_WIDTH * devicePixelRatio,
    availableWidth / MAX_COLUMNS,
  );
  cellWidth = Math.max(4, Math.floor(Math.min(maxCellWidth, targetCellWidth)));
  const columns = Math.max(1, Math.floor(availableWidth / cellWidth));
  const rows = Math.max(1, Math.min(MAX_ROWS, Math.floor(availableHeight / cellWidth / 2)));
  canvas.width = columns * cellWidth;
  canvas.height = rows * cellWidth * 2;
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  grid.resize(columns, rows);
  paintGrid(grid);
  return { columns, rows };
}

/**
 * Returns the position of `event` in fractional cell coordinates.
 * @param {MouseEvent} event
 */
export function getPointerPosition(event) {
  const cellsPerPixel = devicePixelRatio / cellWidth;
  return { x: event.offsetX * cellsPerPixel, y: (event.offsetY * cellsPerPixel) / 2 };
}

/** @param {Grid} grid */
export function schedulePaint(grid) {
  if (isPaintScheduled) return;
  isPaintScheduled = true;
  requestAnimationFrame(() => {
    isPaintScheduled = false;
    paintGrid(grid);
  });
}

/** @param {Grid} grid */
function paintGrid(grid) {
  context.textAlign = "center";
  for (const y of grid.dirtyRows) paintRow(grid.rows[y], y * cellWidth * 2);
  grid.dirtyRows.clear();
  // The margins around the canvas take the background colour of the grid's left edge.
  viewport.style.background = grid.rows[grid.rows.length >> 1][0].style.background;
  setTextIfChanged(screenTextElement, grid.text);
}

/**
 * @param {Cell[]} row
 * @param {number} top
 */
function paintRow(row, top) {
  context.save();
  context.beginPath();
  context.rect(0, top, canvas.width, 2 * cellWidth);
  context.clip(); // otherwise an accent would leave pixels on the row above
  row.forEach(({ style }, x) => {
    context.fillStyle = style.background;
    context.fillRect(x * cellWidth, top, cellWidth, 2 * cellWidth);
  });
  row.forEach((cell, x) => {
    paintGlyph(cell, x * cellWidth, top, row[x + 1]?.glyph === "" ? 2 * cellWidth : cellWidth);
  });
  context.restore();
}

/**
 * @param {Cell} cell
 * @param {number} x
 * @param {number} y
 * @param {number} glyphWidth
 */
function paintGlyph({ glyph, style }, x, y, glyphWidth) {
  context.fillStyle = style.foreground;
  if (style.underline)
    context.fillRect(x, y + Math.round(1.8 * cellWidth), glyphWidth, Math.ceil(cellWidth / 12));
  const rectangles = getGlyphRectangles(glyph, cellWidth);
  for (const [left, top, right, bottom] of rectangles ?? []) {
    context.fillRect(x + left, y + top, right - left, bottom - top);
  }
  if (rectangles || !glyph.trim()) return;
  context.font = `${style.bold ? "bold " : ""}${cellWidth / 0.61}px ${FONT_FAMILY}`;
  // U+FE0E selects text presentation. Without it, phones render these glyphs as emoji.
  context.fillText(
    glyph.replace(/[▶◀▪]/, "$&\ufe0e"),
    x + glyphWidth / 2,
    y + 1.55 * cellWidth,
    glyphWidth,
  );
}
