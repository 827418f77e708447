// The app's screen as rows of cells, and a parser for the escape sequences that the app emits.

/**
 * @typedef {{foreground: string, background: string, bold: boolean, underline: boolean}} Style
 * @typedef {{glyph: string, style: Style}} Cell A wide glyph's second cell has `glyph` "".
 */

/** @type {Style} */
const DEFAULT_STYLE = {
  foreground: "#f2f5ea",
  background: "#12392e",
  bold: false,
  underline: false,
};

// Matches a CSI sequence, an OSC command, a glyph from `annotate_glyph_widths`, or one character.
const TOKEN_PATTERN =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern parses control characters
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\](.*?)(?:\x07|\x1b\\)|\x0e(\d)(.*?)\x0f|./gsu;

export class Grid {
  /** @type {Cell[][]} */
  rows = [];
  /** Indexes of the rows that need repainting. @type {Set<number>} */
  dirtyRows = new Set();
  #cursorX = 0;
  #cursorY = 0;
  #style = DEFAULT_STYLE;
  #copyToClipboard;
  #playBell;

  /**
   * @param {(text: string) => void} copyToClipboard
   * @param {() => void} playBell
   */
  constructor(copyToClipboard, playBell) {
    this.#copyToClipboard = copyToClipboard;
    this.#playBell = playBell;
  }

  /**
   * @param {number} columnCount
   * @param {number} rowCount
   */
  resize(columnCount, rowCount) {
    const blankCell = { glyph: " ", style: DEFAULT_STYLE };
    this.rows = Array.from({ length: rowCount }, (_, y) =>
      Array.from({ length: columnCount }, (_, x) => this.rows[y]?.[x] ?? blankCell),
    );
    this.dirtyRows = new Set(this.rows.keys());
  }

  /**
   * Applies the terminal output `output` to the cells, the clipboard and the bell.
   * @param {string} output
   */
  parseOutput(output) {
    const matches = output.matchAll(TOKEN_PATTERN);
    for (const [token, codes, finalByte, oscCommand, width, glyph] of matches) {
      if (finalByte === "m") this.#style = applySgrCodes(this.#style, codes.split(";").map(Number));
      else if (finalByte === "H")
        [this.#cursorY, this.#cursorX = 0] = codes.split(";").map((code) => (+code || 1) - 1);
      else if (oscCommand?.startsWith("52;c;"))
        this.#copyToClipboard(decodeBase64Text(oscCommand.slice(5)));
      else if (glyph)
        for (const cellGlyph of [glyph, ""].slice(0, +width)) this.#writeCell(cellGlyph);
      else if (token === "\n") [this.#cursorX, this.#cursorY] = [0, this.#cursorY + 1];
      else if (token === "\x07") this.#playBell();
      else if (token >= " ") this.#writeCell(token);
    }
  }

  /** The cursor's row index. The app leaves the cursor at the text insertion point. */
  get cursorRow() {
    return this.#cursorY;
  }

  /** The screen's text, with box-drawing and block characters replaced by spaces. */
  get text() {
    const lines = this.rows.map((row) => row.map((cell) => cell.glyph).join(""));
    return lines.map((line) => line.replace(/[─-▟]/g, " ").trimEnd()).join("\n");
  }

  /** @param {string} glyph */
  #writeCell(glyph) {
    const row = this.rows[this.#cursorY];
    if (row && this.#cursorX < row.length) {
      row[this.#cursorX] = { glyph, style: this.#style };
      this.dirtyRows.add(this.#cursorY);
    }
    this.#cursorX += 1;
  }
}

/** @param {string} base64 Base64-encoded UTF-8. */
function decodeBase64Text(base64) {
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
}

/**
 * Returns a copy of `baseStyle` with the SGR `codes` applied. Empties `codes`.
 * @param {Style} baseStyle
 * @param {number[]} codes
 */
function applySgrCodes(baseStyle, codes) {
  let style = { ...baseStyle };
  while (codes.length) {
    const code = codes.shift();
    if (code === 0) style = { ...DEFAULT_STYLE };
    if (code === 1) style.bold = true;
    if (code === 4) style.underline = true;
    if (code === 38) style.foreground = `rgb(${codes.splice(0, 4).slice(1)})`;
    if (code === 48) style.background = `rgb(${codes.splice(0, 4).slice(1)})`;
  }
  return style;
}
