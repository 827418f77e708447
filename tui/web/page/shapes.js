// Block and box-drawing characters as rectangles, because font glyphs leave gaps between cells.

/** For each block, its rectangles in eighths of a cell: left, top, right and bottom. */
const BLOCK_RECTANGLES = new Map([
  ...[..."▁▂▃▄▅▆▇█"].map((glyph, index) => createBlockEntry(glyph, [0, 7 - index, 8, 8])),
  ...[..."▏▎▍▌▋▊▉"].map((glyph, index) => createBlockEntry(glyph, [0, 0, index + 1, 8])),
  createBlockEntry("▀", [0, 0, 8, 4]),
  createBlockEntry("▐", [4, 0, 8, 8]),
  createBlockEntry("▖", [0, 4, 4, 8]),
  createBlockEntry("▗", [4, 4, 8, 8]),
  createBlockEntry("▘", [0, 0, 4, 4]),
  createBlockEntry("▝", [4, 0, 8, 4]),
  createBlockEntry("▟", [4, 0, 8, 4], [0, 4, 8, 8]),
]);

/**
 * For each box-drawing character, the weights of its left, right, top and bottom segments.
 * @type {Record<string, string>}
 */
const BOX_SEGMENT_WEIGHTS = {
  "─": "1100",
  "━": "2200",
  "│": "0011",
  "┃": "0022",
  "╭": "0101",
  "╮": "1001",
  "╰": "0110",
  "╯": "1010",
  "┏": "0202",
  "┓": "2002",
  "┗": "0220",
  "┛": "2020",
  "┼": "1111",
  "┿": "2211",
};

/**
 * @param {string} glyph
 * @param {number[][]} rectangles
 */
function createBlockEntry(glyph, ...rectangles) {
  return /** @type {const} */ ([glyph, rectangles]);
}

/**
 * Returns the rectangles of `glyph` in whole pixels (left, top, right and bottom), or undefined
 * if it must be drawn with the font.
 * @param {string} glyph
 * @param {number} cellWidth In device pixels. The cell's height is twice this.
 */
export function getGlyphRectangles(glyph, cellWidth) {
  const blockRectangles = BLOCK_RECTANGLES.get(glyph);
  if (blockRectangles)
    return blockRectangles.map((rectangle) =>
      rectangle.map((edge, edgeIndex) => Math.round((edge * cellWidth) / (edgeIndex % 2 ? 4 : 8))),
    );
  if (!Object.hasOwn(BOX_SEGMENT_WEIGHTS, glyph)) return undefined;
  const thicknesses = [...BOX_SEGMENT_WEIGHTS[glyph]].map(
    (weight) => +weight * Math.max(1, Math.round(cellWidth / 10)),
  );
  return thicknesses.map((thickness, sideIndex) => {
    const [x, y] = [(cellWidth - thickness) >> 1, cellWidth - (thickness >> 1)];
    const segment = [x, y, x + thickness, y + thickness];
    segment[[0, 2, 1, 3][sideIndex]] = [0, cellWidth, 0, 2 * cellWidth][sideIndex];
    return segment;
  });
}
